parser grammar Account;

// Users and their privileges, as MySQL and Doris write them.

accountStatement
    : CREATE USER ifNotExists? userChange (',' userChange)* rest                # createUser
    | ALTER USER ifExists? userChange (',' userChange)* rest                    # alterUser
    | DROP USER ifExists? userName (',' userName)*                              # dropUser
    | SET PASSWORD (FOR userName)? '=' (password=STRING | PASSWORD '(' password=STRING ')')
      (REPLACE current=STRING)?                                                 # setPassword
    | (GRANT | REVOKE) userName (',' userName)* (TO | FROM) rest                # grantRole
    | GRANT privilege (',' privilege)* ON grantScope TO (ROLE alias | userName (',' userName)*)
      (WITH GRANT OPTION)?                                                      # grant
    | REVOKE ALL PRIVILEGES? (',' GRANT OPTION)? FROM userName (',' userName)*  # revokeAll
    | REVOKE privilege (',' privilege)* ON grantScope FROM (ROLE alias | userName (',' userName)*) # revoke
    | SHOW (ALL GRANTS | GRANTS (FOR userName)?)                                # showGrants
    | FLUSH PRIVILEGES                                                          # flushPrivileges
    | unsupportedAccountStart rest                                              # unsupportedAccount
    ;

unsupportedAccountStart
    : (CREATE | ALTER | DROP | SET DEFAULT?) ROLE
    | (RENAME | SHOW CREATE) USER
    ;

userChange
    : userName (IDENTIFIED (WITH plugin=alias)? BY password=STRING (REPLACE current=STRING)?)?
    ;

userName
    : (CURRENT_USER ('(' ')')? | USER '(' ')')
    | alias USER_VARIABLE?
    ;

privilege
    : word identifier* identifierList?
    ;

grantScope
    : TABLE? scopePart ('.' scopePart)*
    | kind=word identifier? (STRING | qualifiedName | '*')
    ;

scopePart
    : '*'
    | word
    ;
