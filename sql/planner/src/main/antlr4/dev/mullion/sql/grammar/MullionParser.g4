parser grammar MullionParser;

options { tokenVocab = MullionLexer; }

import Query, TableDefinition, TableChange, Client, Account, RoutineLoad, SchemaReport;

singleStatement
    : statement (';' | VERTICAL)* EOF
    ;

statement
    : query outfile?                                                            # queryStatement
    | insert                                                                    # insertStatement
    | (EXPLAIN | DESC | DESCRIBE) (ANALYZE | VERBOSE | EXTENDED | PLAN FOR)?
      (FORMAT '=' format=alias)? (query | insert | delete | update)             # explain

    | CREATE (DATABASE | SCHEMA) ifNotExists? word (charsetOption | collateOption)* properties? # createDatabase
    | DROP (DATABASE | SCHEMA) ifExists? word (FORCE | CASCADE | RESTRICT)?     # dropDatabase
    | USE (catalog=word '.')? database=word                                     # use

    | CREATE TEMPORARY? TABLE ifNotExists? name=qualifiedName
      (LIKE model=qualifiedName | '(' LIKE model=qualifiedName ')')
      (WITH ROLLUP identifierList?)?                                            # createTableLike
    | CREATE TEMPORARY? TABLE ifNotExists? qualifiedName
      (identifierList | '(' tableElement (',' tableElement)* ','? ')')?
      (tableClause ','?)* (AS? query)?                                          # createTable
    | CREATE (OR REPLACE)? TEMPORARY? VIEW ifNotExists? qualifiedName
      ('(' viewColumn (',' viewColumn)* ')')? comment? AS query                 # createView
    | DROP TEMPORARY? (TABLE | TABLES | VIEW) ifExists? qualifiedName (',' qualifiedName)*
      (FORCE | CASCADE | RESTRICT)?                                             # drop
    | TRUNCATE TABLE? qualifiedName partitionChoice? FORCE?                     # truncate
    | RENAME TABLE from+=qualifiedName TO to+=qualifiedName
      (',' from+=qualifiedName TO to+=qualifiedName)*                           # rename
    | ALTER TABLE from+=qualifiedName RENAME (TO | AS)? to+=qualifiedName       # rename
    | tableChange                                                               # change

    | routineStatement                                                          # routine
    | accountStatement                                                          # account
    | SET assignment (',' assignment)*                                          # set

    | SHOW (DATABASES | SCHEMAS) showFilter?                                    # showDatabases
    | SHOW FULL? (TABLES | VIEWS) ((FROM | IN) (catalog=word '.')? database=word)? showFilter? # showTables
    | SHOW FULL? (COLUMNS | FIELDS) (FROM | IN) qualifiedName ((FROM | IN) word)? showFilter? # showColumns
    | (DESC | DESCRIBE | EXPLAIN) qualifiedName ALL?                            # describe
    | SHOW CREATE (TABLE | VIEW) qualifiedName                                  # showCreate
    | SHOW CREATE (DATABASE | SCHEMA) word                                      # showCreateDatabase
    | SHOW (GLOBAL | SESSION)? VARIABLES showFilter?                            # showVariables
    | SHOW WARNINGS                                                             # showWarnings
    | tableReport                                                               # report
    | schemaReport                                                              # schema

    | COMMIT WORK?                                                              # commit
    | (BEGIN WORK? | START TRANSACTION (transactionMode (',' transactionMode)*)? | ROLLBACK WORK?) # transaction
    | clientStatement                                                           # client
    | (LOCK | UNLOCK) (TABLE | TABLES) rest                                     # lock
    | LOAD ~DATA rest                                                           # loadFiles
    | unsupportedStart rest                                                     # unsupported
    ;

tableChange
    : delete                                                                    # deleteStatement
    | update                                                                    # updateStatement
    | ALTER TABLE qualifiedName alteration (',' alteration)*                    # alterTable
    | CREATE MATERIALIZED VIEW ifNotExists? qualifiedName comment? properties? AS? query # createMaterializedView
    | CREATE MATERIALIZED VIEW ifNotExists? qualifiedName
      (IDENTIFIER | bracketed | comment? (DUPLICATE | KEY | PARTITION | DISTRIBUTED)) rest # createAsynchronousView
    | DROP MATERIALIZED VIEW ifExists? view=qualifiedName ((ON | FROM) table=qualifiedName)? # dropMaterializedView
    | CANCEL ALTER TABLE alterationKind FROM qualifiedName
      ('(' INTEGER_NUMBER (',' INTEGER_NUMBER)* ')')?                           # cancelAlter
    | ADMIN COMPACT TABLE qualifiedName partitionChoice? (WHERE word '=' STRING)? # compact
    | RECOVER (DATABASE | SCHEMA) name=word id=INTEGER_NUMBER? (AS newName=word)? # recoverDatabase
    | RECOVER TABLE qualifiedName id=INTEGER_NUMBER? (AS newName=word)?         # recoverTable
    | RECOVER PARTITION name=word id=INTEGER_NUMBER? (AS newName=word)? FROM qualifiedName # recoverPartition
    | ADMIN SET (FRONTEND | ALL FRONTENDS) CONFIG propertyList ALL?             # setFrontendConfig
    ;

tableReport
    : SHOW CREATE MATERIALIZED VIEW view=qualifiedName (ON table=qualifiedName)? # showMaterializedView
    | SHOW ALTER TABLE alterationKind ((FROM | IN) word)? showFilter?           # showAlter
    | SHOW TEMPORARY? PARTITIONS (FROM | IN) qualifiedName showFilter?          # showPartitions
    | SHOW DYNAMIC PARTITION TABLES ((FROM | IN) word)? showFilter?             # showDynamicPartitions
    | SHOW DATA (FROM qualifiedName)? showFilter?                               # showData
    | SHOW CATALOG RECYCLE BIN showFilter?                                      # showRecycleBin
    | SHOW PROC STRING                                                          # showProc
    | ADMIN? SHOW FRONTEND CONFIG showFilter?                                   # showFrontendConfig
    ;

// Statements of Doris and MySQL that are recognised only to be refused by name.
unsupportedStart
    : (ALTER | CANCEL | PAUSE | RESUME | IDENTIFIER) MATERIALIZED VIEW
    | CREATE (UNIQUE | FULLTEXT)? INDEX
    | ADMIN ~(COMPACT | SET | SHOW)
    | ADMIN (SET | SHOW) ~(FRONTEND | ALL)
    ;

insert
    : (INSERT IGNORE? (INTO TABLE? | OVERWRITE TABLE?)? | REPLACE INTO?) qualifiedName
      (partitionChoice | PARTITION '(' '*' ')' | PARTITION bracketed)? (WITH LABEL label=alias)?
      (identifierList | '(' ')')?
      (query | VALUE valuesRow (',' valuesRow)* | SET columnValue (',' columnValue)*)
      (ON DUPLICATE KEY UPDATE rest)?
    ;

columnValue
    : identifier '=' expression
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
    : LIKE (STRING | PARAMETER)
    | WHERE expression orderBy? limitClause?
    | orderBy limitClause?
    | limitClause
    ;

ifExists
    : IF EXISTS
    ;

ifNotExists
    : IF NOT EXISTS
    ;
