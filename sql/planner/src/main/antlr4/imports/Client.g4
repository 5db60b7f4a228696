parser grammar Client;

// What MySQL's clients and drivers send beside queries.
clientStatement
    : KILL (QUERY | CONNECTION)? expression                                     # kill
    | SHOW FULL? PROCESSLIST                                                    # showProcesses
    | SHOW (GLOBAL | SESSION)? STATUS showFilter?                               # showStatus
    | SET (GLOBAL | SESSION | LOCAL)? TRANSACTION transactionMode (',' transactionMode)* # setTransaction
    | LOAD DATA (LOW_PRIORITY | CONCURRENT)? LOCAL? INFILE file=STRING duplicates=(REPLACE | IGNORE)?
      INTO TABLE qualifiedName partitionChoice? characterSet?
      ((FIELDS | COLUMNS) fieldOption+)? (LINES lineOption+)?
      (IGNORE skipped=INTEGER_NUMBER (LINES | ROWS))?
      ('(' (loadField (',' loadField)*)? ')')?
      (SET (columnValue (',' columnValue)* | '(' columnValue (',' columnValue)* ')'))?
      properties?                                                               # loadData
    ;

transactionMode
    : ISOLATION LEVEL level+=word level+=word??
    | READ (ONLY | WRITE)
    | WITH word word
    ;

outfile
    : INTO OUTFILE file=STRING (FORMAT AS format=word)? characterSet?
      ((FIELDS | COLUMNS) fieldOption+)? (LINES lineOption+)? properties?
    ;

fieldOption
    : (kind=TERMINATED | OPTIONALLY? kind=ENCLOSED | kind=ESCAPED) BY (STRING | HEX_STRING)
    ;

lineOption
    : kind=(STARTING | TERMINATED) BY (STRING | HEX_STRING)
    ;

loadField
    : identifier
    | USER_VARIABLE
    ;
