parser grammar MullionParser;

options { tokenVocab = MullionLexer; }

import Query;

singleStatement
    : statement (';' | VERTICAL)* EOF
    ;

statement
    : query                                                                     # queryStatement
    ;
