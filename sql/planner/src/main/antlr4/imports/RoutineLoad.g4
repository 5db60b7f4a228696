parser grammar RoutineLoad;

// Doris's continuous loads from Kafka.

routineStatement
    : CREATE ROUTINE LOAD job=qualifiedName (ON table=qualifiedName)? (WITH? mergeType)?
      routineClauses properties? routineSource comment?                         # createRoutine
    | ALTER ROUTINE LOAD FOR job=qualifiedName routineClauses properties? routineSource? # alterRoutine
    | verb=(PAUSE | RESUME | STOP) ROUTINE LOAD FOR job=qualifiedName           # controlRoutine
    | verb=(PAUSE | RESUME) ALL ROUTINE LOAD                                    # controlRoutine
    | SHOW ROUTINE LOAD TASK ((FROM | IN) word)? showFilter?                    # showRoutineTasks
    | SHOW ROUTINE LOAD ERRORS FOR job=qualifiedName showFilter?                # showRoutineErrors
    | SHOW ALL? ROUTINE LOAD (FOR job=qualifiedName | (FROM | IN) word)? showFilter? # showRoutines
    | SHOW ALL? CREATE ROUTINE LOAD FOR job=qualifiedName                       # showCreateRoutine
    ;

mergeType
    : APPEND | MERGE | DELETE
    ;

routineClauses
    : (routineClause ','?)*
    ;

routineClause
    : COLUMNS TERMINATED BY (STRING | HEX_STRING)                               # loadSeparator
    | COLUMNS '(' mappedColumn (',' mappedColumn)* ')'                          # loadColumns
    | PRECEDING FILTER expression                                               # precedingFilter
    | WHERE expression                                                          # loadWhere
    | partitionChoice                                                           # loadPartitions
    | DELETE ON expression                                                      # deleteOn
    | ORDER BY identifier                                                       # loadOrder
    ;

singleRoutineClause
    : routineClause EOF
    ;

mappedColumn
    : identifier ('=' expression)?
    ;

routineSource
    : FROM word propertyList
    ;
