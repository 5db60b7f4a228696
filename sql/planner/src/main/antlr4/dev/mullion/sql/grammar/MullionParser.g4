parser grammar MullionParser;

options { tokenVocab = MullionLexer; }

import Query, TableDefinition;

singleStatement
    : statement (';' | VERTICAL)* EOF
    ;

statement
    : query                                                                     # queryStatement
    | insert                                                                    # insertStatement
    | (EXPLAIN | DESC | DESCRIBE) (ANALYZE | VERBOSE | EXTENDED | PLAN FOR)?
      (FORMAT '=' format=alias)? (query | insert)                               # explain

    | CREATE (DATABASE | SCHEMA) ifNotExists? word (charsetOption | collateOption)* properties? # createDatabase
    | DROP (DATABASE | SCHEMA) ifExists? word (FORCE | CASCADE | RESTRICT)?     # dropDatabase
    | USE (catalog=word '.')? database=word                                     # use

    | CREATE TEMPORARY? TABLE ifNotExists? name=qualifiedName
      (LIKE model=qualifiedName | '(' LIKE model=qualifiedName ')')             # createTableLike
    | CREATE TEMPORARY? TABLE ifNotExists? qualifiedName
      (identifierList | '(' tableElement (',' tableElement)* ','? ')')?
      (tableClause ','?)* (AS? query)?                                          # createTable
    | CREATE (OR REPLACE)? TEMPORARY? VIEW ifNotExists? qualifiedName
      ('(' viewColumn (',' viewColumn)* ')')? comment? AS query                 # createView
    | DROP TEMPORARY? (TABLE | TABLES | VIEW) ifExists? qualifiedName (',' qualifiedName)*
      (FORCE | CASCADE | RESTRICT)?                                             # drop
    | TRUNCATE TABLE? qualifiedName partitions?                                 # truncate
    | RENAME TABLE from+=qualifiedName TO to+=qualifiedName
      (',' from+=qualifiedName TO to+=qualifiedName)*                           # rename
    | ALTER TABLE from+=qualifiedName RENAME (TO | AS)? to+=qualifiedName       # rename

    | SET assignment (',' assignment)*                                          # set

    | SHOW (DATABASES | SCHEMAS) showFilter?                                    # showDatabases
    | SHOW FULL? (TABLES | VIEWS) ((FROM | IN) (catalog=word '.')? database=word)? showFilter? # showTables
    | SHOW FULL? (COLUMNS | FIELDS) (FROM | IN) qualifiedName ((FROM | IN) word)? showFilter? # showColumns
    | (DESC | DESCRIBE | EXPLAIN) qualifiedName                                 # describe
    | SHOW CREATE (TABLE | VIEW) qualifiedName                                  # showCreate
    | SHOW CREATE (DATABASE | SCHEMA) word                                      # showCreateDatabase
    | SHOW (GLOBAL | SESSION)? VARIABLES showFilter?                            # showVariables
    | SHOW WARNINGS                                                             # showWarnings

    | COMMIT                                                                    # commit
    | (BEGIN | START TRANSACTION | ROLLBACK)                                    # transaction
    | (LOCK | UNLOCK) (TABLE | TABLES) rest                                     # lock
    | (ALTER TABLE | DELETE FROM | UPDATE) qualifiedName rest                   # changeTable
    | LOAD word rest                                                            # loadFiles
    | unsupportedStart rest                                                     # unsupported
    ;

// Statements of Doris and MySQL that are recognised only to be refused by name.
unsupportedStart
    : (CREATE | DROP) MATERIALIZED VIEW
    | CREATE ROUTINE LOAD
    | CREATE (UNIQUE | FULLTEXT)? INDEX
    | SHOW (INDEX | INDEXES | KEYS | ROUTINE LOAD | ALTER | TABLE STATUS | PARTITIONS FROM)
    | SET (GLOBAL | SESSION)? TRANSACTION
    | REPLACE INTO
    | RECOVER
    | ADMIN
    ;

insert
    : INSERT IGNORE? (INTO TABLE? | OVERWRITE TABLE?)? qualifiedName partitions? (WITH LABEL label=identifier)?
      (identifierList | '(' ')')?
      (query | VALUE valuesRow (',' valuesRow)* | SET columnValue (',' columnValue)*)
      (ON DUPLICATE KEY UPDATE rest)?
    ;

columnValue
    : identifier '=' expression
    ;

partitions
    : (PARTITION | PARTITIONS) ('(' ~')'* ')' | identifier)
    ;

viewColumn
    : identifier comment?
    ;

assignment
    : (NAMES | CHARSET | CHARACTER SET) (charset=alias | DEFAULT) (COLLATE alias)? # setNames
    | USER_VARIABLE ('=' | ':=') expression                                     # setUserVariable
    | (GLOBAL | SESSION | LOCAL)? settingName ('=' | ':=') (ON | expression)    # setSetting
    ;

settingName
    : SYSTEM_VARIABLE
    | STRING
    | word (('.' | '-') word)*
    ;

showFilter
    : LIKE STRING
    | WHERE expression
    ;

ifExists
    : IF EXISTS
    ;

ifNotExists
    : IF NOT EXISTS
    ;
