parser grammar TableChange;

// DELETE, UPDATE and the clauses of ALTER TABLE, as Doris and MySQL write them.

// In the second form, and in MySQL's USING, the first name picks one of the tables that follow.
delete
    : withClause? DELETE
      ( FROM changedTable (USING relation (',' relation)*)?
      | picked=qualifiedName ('.' '*')? FROM relation (',' relation)*
      ) (WHERE expression)? orderBy? limitClause?
    ;

update
    : withClause? UPDATE changedTable join* (',' joined+=relation)* SET columnChange (',' columnChange)*
      (FROM joined+=relation (',' joined+=relation)*)? (WHERE expression)? orderBy? limitClause?
    ;

changedTable
    : qualifiedName partitionChoice? (AS? identifier partitionChoice?)??
    ;

columnChange
    : qualifiedName '=' expression
    ;

alteration
    : ADD TEMPORARY? PARTITIONS? partitionDefinition properties?                # addPartitions
    | ADD PARTITION '(' partitionDefinition (',' partitionDefinition)* ')'      # addPartitions
    | DROP TEMPORARY? PARTITION ifExists? identifier (',' identifier)* FORCE?   # dropPartitions
    | TRUNCATE PARTITION (ALL | identifier (',' identifier)*)                   # truncatePartitions
    | ADD ROLLUP rollup (',' rollup)*                                           # addRollups
    | DROP ROLLUP ifExists? identifier properties? (',' identifier properties?)* # dropRollups
    | RENAME kind=(COLUMN | ROLLUP | PARTITION) from=identifier TO? to=identifier # renamePart
    | SET PROPERTIES? propertyList                                              # setProperties
    | (MODIFY COMMENT | COMMENT '='?) STRING                                    # setComment
    | CHANGE COLUMN? identifier declaredColumn                                  # changeColumn
    | MODIFY COLUMN identifier COMMENT STRING                                   # changeColumn
    | MODIFY COLUMN? declaredColumn properties?                                 # changeColumn
    | unsupportedAlteration rest                                                # otherAlteration
    | ADD COLUMN? ifNotExists? (declaredColumn (FIRST | AFTER after=identifier)?
      | '(' declaredColumn (',' declaredColumn)* ')') ((TO | IN) inRollup=identifier)? properties? # addColumns
    | DROP COLUMN? ifExists? name=identifier (FROM inRollup=identifier)? properties? # dropColumn
    ;

unsupportedAlteration
    : (ADD | DROP) (INDEX | KEY | FULLTEXT | UNIQUE | CONSTRAINT | (PRIMARY | FOREIGN) KEY)
    | (MODIFY | ALTER) (COLUMN | PARTITION)?
    | REPLACE (PARTITION | WITH TABLE)
    | ORDER BY
    | PARTITION BY
    ;

alterationKind
    : ROLLUP
    | MATERIALIZED VIEW
    | COLUMN
    ;
