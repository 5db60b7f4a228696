parser grammar SchemaReport;

// MySQL's SHOW statements that list a table of information_schema.

schemaReport
    : SHOW EXTENDED? (INDEX | INDEXES | KEY | KEYS) (FROM | IN) qualifiedName ((FROM | IN) word)? showFilter? # showIndex
    | SHOW (TABLE kind=STATUS | FULL? kind=TRIGGERS | kind=EVENTS) ((FROM | IN) word)? showFilter? # showInDatabase
    | SHOW (kind=(PROCEDURE | FUNCTION) STATUS | kind=CHARACTER SET | STORAGE? kind=ENGINES
      | kind=(CHARSET | COLLATION | PLUGINS | PRIVILEGES)) showFilter?          # showOfServer
    ;
