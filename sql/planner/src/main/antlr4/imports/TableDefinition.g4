parser grammar TableDefinition;

// The parts of CREATE TABLE, as Doris and MySQL write them. Their order is free.

tableElement
    : (CONSTRAINT identifier??)? kind=(PRIMARY | UNIQUE | FOREIGN | CHECK) (KEY | INDEX)? identifier?
      bracketed elementRest                                                     # constraint
    | (FULLTEXT | SPATIAL)? (INDEX | KEY) identifier? (USING word)?
      '(' indexPart (',' indexPart)* ')' (USING word)? properties? comment?     # index
    | declaredColumn                                                            # columnDefinition
    ;

declaredColumn
    : identifier columnType columnAttribute*
    ;

indexPart
    : identifier ('(' INTEGER_NUMBER ')')? (ASC | DESC)?
    ;

// The names of types are not keywords; dev.mullion.sql.statement.definition.DeclaredTypes knows them.
columnType
    : NATIONAL? identifier (PRECISION | VARYING)?
      ('(' sizes+=(INTEGER_NUMBER | '*' | STRING) (',' sizes+=(INTEGER_NUMBER | STRING))* ')' | angled)?
      (SIGNED | UNSIGNED | ZEROFILL)*
    ;

columnAttribute
    : NOT? NULL                                                                 # nullability
    | DEFAULT (currentTime | value)                                             # columnDefault
    | ON UPDATE currentTime                                                     # onUpdate
    | comment                                                                   # columnComment
    | charsetOption                                                             # columnCharset
    | collateOption                                                             # columnCollation
    | (PRIMARY? KEY | UNIQUE KEY? | CHECK bracketed | REFERENCES qualifiedName bracketed) # columnConstraint
    | AUTO_INCREMENT bracketed?                                                 # autoIncrement
    | (GENERATED word)? AS bracketed                                            # computed
    | (REPLACE | IDENTIFIER)                                                    # aggregation
    ;

currentTime
    : (CURRENT_DATE | CURRENT_TIMESTAMP | LOCALTIME | LOCALTIMESTAMP) ('(' INTEGER_NUMBER? ')')?
    | IDENTIFIER '(' INTEGER_NUMBER? ')'
    | '(' currentTime ')'
    ;

tableClause
    : ENGINE '='? alias                                                         # engine
    | model=(DUPLICATE | AGGREGATE | UNIQUE | PRIMARY) KEY identifierList (CLUSTER BY identifierList)? # key
    | comment                                                                   # tableComment
    | distribution                                                              # tableDistribution
    | properties                                                                # tableProperties
    | charsetOption                                                             # tableCharset
    | collateOption                                                             # tableCollation
    | AUTO? PARTITION BY kind=(RANGE | LIST)? COLUMNS? '(' expression (',' expression)* ')'
      ('(' (partitionDefinition (',' partitionDefinition)* ','?)? ')')?         # partitioning
    | PARTITION BY IDENTIFIER? (HASH | KEY) rest                                # hashPartitioning
    | ROLLUP '(' rollup (',' rollup)* ')'                                       # rollups
    | name=(AUTO_INCREMENT | IDENTIFIER) '=' word                               # storageOption
    | name=(AUTO_INCREMENT | IDENTIFIER) '=' (INTEGER_NUMBER | STRING)          # storageOption
    ;

distribution
    : DISTRIBUTED BY (HASH identifierList | RANDOM) (BUCKETS (INTEGER_NUMBER | AUTO))?
    ;

rollup
    : name=identifier columns=identifierList (DUPLICATE KEY key=identifierList)? (FROM source=identifier)? properties?
    ;

partitionDefinition
    : (PARTITION ifNotExists? identifier partitionValues? | partitionSeries)
      (PROPERTIES? propertyList | ENGINE '='? alias)? distribution?
    ;

partitionValues
    : VALUES LESS THAN (partitionValue | partitionTuple)                        # lessThan
    | VALUES '[' lower=partitionTuple ',' upper=partitionTuple ')'              # fixedRange
    | VALUES IN '(' partitionTuple (',' partitionTuple)* ')'                    # inTuples
    | VALUES IN partitionTuple                                                  # inValues
    ;

partitionSeries
    : FROM from=partitionTuple TO to=partitionTuple INTERVAL step=INTEGER_NUMBER unit=IDENTIFIER?
    ;

partitionTuple
    : '(' partitionValue (',' partitionValue)* ')'
    ;

partitionValue
    : '-'? INTEGER_NUMBER
    | STRING | NULL | TRUE | FALSE | MAXVALUE
    ;

partitionChoice
    : TEMPORARY? partitionNames
    ;

charsetOption
    : DEFAULT? (CHARSET | CHARACTER SET) '='? alias
    ;

collateOption
    : DEFAULT? COLLATE '='? alias
    ;

comment
    : COMMENT '='? STRING
    ;

properties
    : PROPERTIES propertyList
    ;

propertyList
    : '(' (property (',' property)* ','?)? ')'
    ;

property
    : name=alias '=' '-'? setting=~(',' | ')' | '-')
    ;

// These four skip text that belongs to something we refuse.
bracketed
    : '(' (bracketed | ~('(' | ')'))* ')'
    ;

angled
    : '<' (angled | ~('<' | '>'))* '>'
    ;

elementRest
    : (bracketed | ~('(' | ')' | ','))*
    ;

rest
    : ~(';' | VERTICAL)*
    ;
