parser grammar Query;

query
    : withClause? queryTerm orderBy? limitClause?
    ;

withClause
    : WITH RECURSIVE? commonTable (',' commonTable)*
    ;

commonTable
    : identifier identifierList? AS '(' query ')'
    ;

queryTerm
    : select                                                                    # selectTerm
    | '(' query ')'                                                             # nestedTerm
    | VALUES valuesRow (',' valuesRow)*                                         # valuesTerm
    | TABLE qualifiedName                                                       # tableTerm
    | left=queryTerm operator=INTERSECT quantifier? right=queryTerm             # setOperation
    | left=queryTerm operator=(UNION | EXCEPT | MINUS) quantifier? right=queryTerm # setOperation
    ;

valuesRow
    : ROW? '(' (expression (',' expression)*)? ')'
    ;

quantifier
    : DISTINCT
    | ALL
    ;

select
    : SELECT quantifier? selectItem (',' selectItem)* outfile?
      (FROM (DUAL | relation (',' relation)*))?
      (WHERE where=expression)?
      groupBy?
      (HAVING having=expression)?
      (windowClause (QUALIFY qualify=expression)? | QUALIFY qualify=expression windowClause?)?
    ;

// An alias is optional reluctantly (??), so that QUALIFY, MINUS and FULL are keywords where they can be.
selectItem
    : (qualifiedName '.')? '*' (EXCEPT identifierList)?                         # allColumns
    | expression (AS? alias)??                                                  # selectExpression
    ;

alias
    : identifier
    | STRING
    ;

groupBy
    : GROUP BY groupingElement (',' groupingElement)* (WITH ROLLUP)?
    ;

groupingElement
    : kind=(ROLLUP | CUBE) '(' groupingSet (',' groupingSet)* ')'
    | kind=GROUPING SETS '(' groupingSet (',' groupingSet)* ')'
    | groupingSet
    ;

groupingSet
    : '(' (expression (',' expression)*)? ')'
    | expression
    ;

orderBy
    : ORDER BY sortItem (',' sortItem)*
    ;

sortItem
    : expression direction=(ASC | DESC)? (NULLS nulls=(FIRST | LAST))?
    ;

limitClause
    : LIMIT offset=(INTEGER_NUMBER | PARAMETER) ',' count=(INTEGER_NUMBER | PARAMETER)
    | LIMIT count=(INTEGER_NUMBER | PARAMETER) (OFFSET offset=(INTEGER_NUMBER | PARAMETER))?
    ;

relation
    : relationPrimary lateralView* join*
    ;

lateralView
    : LATERAL VIEW OUTER? function=identifier '(' (expression (',' expression)*)? ')'
      table=identifier?? AS columns+=identifier (',' columns+=identifier)*
    ;

join
    : (NATURAL? joinType? JOIN | STRAIGHT_JOIN) ('[' hint=identifier ']')? relationPrimary
      before+=lateralView* ((ON expression | USING identifierList) after+=lateralView*)?
    ;

joinType
    : INNER
    | CROSS
    | (LEFT | RIGHT | FULL) OUTER?
    | (LEFT | RIGHT) (SEMI | ANTI)
    ;

relationPrimary
    : UNNEST '(' expression ')' tableAlias??                                    # unnestRelation
    | (TABLE '(' windowTable ')' | windowTable) tableAlias??                    # windowRelation
    | identifier '(' (tableArgument (',' tableArgument)*)? ')' tableAlias??     # functionRelation
    | qualifiedName (INDEX index=identifier)? partitionNames? tableAlias?? indexHint* # namedRelation
    | LATERAL? '(' query ')' tableAlias??                                       # queryRelation
    | '(' relation (',' relation)* ')'                                          # nestedRelation
    ;

windowTable
    : name=identifier '(' (TABLE qualifiedName | TABLE? '(' query ')')
      (PARTITION BY (key=identifier | identifierList))?
      ',' descriptor=identifier '(' time=identifier ')' (',' windowLength)+ ')'
    ;

windowLength
    : INTERVAL '-'? amount=(STRING | INTEGER_NUMBER) unit=identifier
    ;

partitionNames
    : (PARTITION | PARTITIONS) (identifierList | identifier)
    ;

indexHint
    : (USE | FORCE | IGNORE) (INDEX | KEY) identifierList
    ;

tableArgument
    : key=alias '=' argument=(STRING | INTEGER_NUMBER)
    ;

// The inside of Flink's hint after a table's name: OPTIONS('key' = 'value').
tableHint
    : identifier '(' tableArgument (',' tableArgument)* ')' EOF
    ;

storedView
    : identifier catalog=identifier '.' database=identifier query EOF
    ;

tableAlias
    : AS? identifier identifierList?
    ;

expression
    : value                                                                     # plain
    | expression comparator (ANY | SOME | ALL) '(' query ')'                    # quantified
    | expression comparator value                                               # comparison
    | expression IS NOT? truth=(NULL | TRUE | FALSE | UNKNOWN)                  # truthTest
    | expression IS NOT? DISTINCT FROM value                                    # distinctTest
    | expression NOT? BETWEEN lower=value AND upper=value                       # between
    | expression NOT? IN '(' query ')'                                          # inQuery
    | expression NOT? IN '(' expression (',' expression)* ')'                   # inList
    | expression NOT? LIKE pattern=value (ESCAPE escape=value)?                 # like
    | expression NOT? (REGEXP | RLIKE) pattern=value                            # regexp
    | NOT expression                                                            # negation
    | left=expression (AND | '&&') right=expression                             # conjunction
    | left=expression XOR right=expression                                      # exclusion
    | left=expression (OR | '||') right=expression                              # disjunction
    ;

comparator
    : '=' '='? | '<=>' | NEQ | '<' | '<=' | '>' | '>='
    ;

value
    : token=(INTEGER_NUMBER | DECIMAL_NUMBER | DOUBLE_NUMBER | HEX_STRING | BIT_STRING | NULL | TRUE | FALSE
            | PARAMETER)                                                        # literal
    | INTRODUCER? STRING                                                        # stringLiteral
    | type=(DATE | TIME | TIMESTAMP) STRING                                     # typedLiteral
    | INTERVAL expression unit=identifier                                       # interval
    | DEFAULT                                                                   # defaultValue
    | token=(USER_VARIABLE | SYSTEM_VARIABLE)                                   # variable
    | CASE subject=expression? whenClause+ (ELSE otherwise=expression)? END     # caseValue
    | (CAST | TRY_CAST) '(' expression AS dataType characterSet? ')'            # cast
    | CONVERT '(' expression ',' dataType ')'                                   # cast
    | CONVERT '(' expression USING identifier ')'                               # recode
    | EXTRACT '(' unit=identifier FROM expression ')'                           # extract
    | POSITION '(' value IN value ')'                                           # position
    | (SUBSTR | SUBSTRING) '(' expression FROM expression (FOR expression)? ')' # substring
    | TRIM '(' side=(BOTH | LEADING | TRAILING)? removed=expression? FROM text=expression ')' # trim
    | EXISTS '(' query ')'                                                      # exists
    | ARRAY? '[' (expression (',' expression)*)? ']'                            # array
    | name=(CURRENT_DATE | CURRENT_TIME | CURRENT_TIMESTAMP | CURRENT_USER | LOCALTIME | LOCALTIMESTAMP) # bareCall
    | '(' query ')'                                                             # subquery
    | '(' expression (',' expression)* ')'                                      # parenthesized
    | value '-' '>' unquoted='>'? STRING                                        # jsonPath
    | value '[' expression ']'                                                  # subscript
    | value COLLATE alias                                                       # collated
    | operator=('-' | '+' | '~' | '!' | BINARY) value                           # unary
    // After the line above, so that BINARY is taken for the operator where it can be.
    | functionCall                                                              # call
    | qualifiedName                                                             # column
    | left=value operator='^' right=value                                       # binary
    | left=value operator=('*' | '/' | '%' | DIV | MOD) right=value             # binary
    | left=value operator=('+' | '-') right=value                               # binary
    | left=value (operator='<' '<' | operator='>' '>') right=value              # binary
    | left=value operator='&' right=value                                       # binary
    | left=value operator='|' right=value                                       # binary
    ;

// Every string is UTF-8, so the name changes nothing.
characterSet
    : (CHARACTER SET | CHARSET) identifier
    ;

whenClause
    : WHEN condition=expression THEN result=expression
    ;

functionCall
    : functionName '('
        (quantifier? ('*' | arguments+=expression (',' arguments+=expression)*)
         nullTreatment? orderBy? (SEPARATOR separator=STRING)?)?
      ')'
      (FROM edge=(FIRST | LAST) nullTreatment? filterClause? over | nullTreatment? filterClause? over?)
    ;

functionName
    : qualifiedName
    | LEFT | RIGHT | MOD | INSERT | REGEXP
    ;

nullTreatment
    : (IGNORE | RESPECT) NULLS
    ;

filterClause
    : FILTER '(' WHERE expression ')'
    ;

over
    : OVER (name=identifier | windowSpecification)
    ;

windowClause
    : WINDOW namedWindow (',' namedWindow)*
    ;

namedWindow
    : name=identifier AS windowSpecification
    ;

windowSpecification
    : '(' base=identifier?? (PARTITION BY partition+=expression (',' partition+=expression)*)? orderBy? frame? ')'
    ;

frame
    : unit=(ROWS | RANGE | GROUPS) (BETWEEN lower=frameBound AND upper=frameBound | lower=frameBound)
      frameExclusion?
    ;

frameBound
    : UNBOUNDED side=(PRECEDING | FOLLOWING)
    | CURRENT ROW
    | expression side=(PRECEDING | FOLLOWING)
    ;

frameExclusion
    : EXCLUDE (CURRENT ROW | GROUP | TIES | NO OTHERS)
    ;

// The names of types are not keywords; dev.mullion.sql.parse.TypeNames knows them.
dataType
    : ARRAY '<' dataType '>'
    | MAP '<' dataType ',' dataType '>'
    | (SIGNED | UNSIGNED) identifier?
    | name=identifier (PRECISION | VARYING)? ('(' (size=(INTEGER_NUMBER | '*') (',' scale=INTEGER_NUMBER)?) ')')?
      (SIGNED | UNSIGNED)?
    ;

identifierList
    : '(' identifier (',' identifier)* ')'
    ;

qualifiedName
    : (identifier | DEFAULT '.' word) ('.' word)*
    ;

// Every word is a name, except these few of the words that MySQL 8 reserves.
identifier
    : ~( ALL | AND | AS | ASC | BETWEEN | BOTH | BY | CASE | CREATE | CROSS | DEFAULT | DESC
       | DISTINCT | DIV | DUAL | ELSE | EXCEPT | EXISTS | FALSE | FOR | FROM | GROUP | HAVING | IN
       | INNER | INSERT | INTERSECT | INTERVAL | INTO | IS | JOIN | LATERAL | LEADING | LEFT | LIKE
       | LIMIT | MOD | NATURAL | NOT | NULL | ON | OR | ORDER | OUTER | OVER | REGEXP | RIGHT | RLIKE
       | SELECT | TABLE | THEN | TRAILING | TRUE | UNION | USING | VALUES | WHEN | WHERE | WITH | XOR
       | '(' | ')' | '[' | ']' | ',' | '.' | ';' | VERTICAL | ':=' | '=' | '<=>' | NEQ | '<' | '<='
       | '>' | '>=' | '+' | '-' | '*' | '/' | '%' | '!' | '~' | '&' | '|' | '^' | '&&' | '||'
       | STRING | HEX_STRING | BIT_STRING | INTEGER_NUMBER | DECIMAL_NUMBER | DOUBLE_NUMBER
       | PARAMETER | SYSTEM_VARIABLE | USER_VARIABLE | UNTERMINATED | UNEXPECTED )
    ;

// After a dot even a reserved word is a name.
word
    : ~( '(' | ')' | '[' | ']' | ',' | '.' | ';' | VERTICAL | ':=' | '=' | '<=>' | NEQ | '<' | '<='
       | '>' | '>=' | '+' | '-' | '*' | '/' | '%' | '!' | '~' | '&' | '|' | '^' | '&&' | '||'
       | STRING | HEX_STRING | BIT_STRING | INTEGER_NUMBER | DECIMAL_NUMBER | DOUBLE_NUMBER
       | PARAMETER | SYSTEM_VARIABLE | USER_VARIABLE | UNTERMINATED | UNEXPECTED )
    ;
