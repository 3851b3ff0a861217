"""The one grammar of problems, formulas and numbers. `scanning/` says what each token is."""

GRAMMAR = r"""
text: clause (separator clause)*
?separator: SEPARATOR | WHERE | OR

clause: SENSE ["_" group] chain             -> goal         // min_x f(x)
      | [LABEL] chain                       -> stated       // flour: 2x + y ≤ 10
      | chain IF chain                      -> branch       // −4λ if λ ≥ 0
      | chain OTHERWISE                     -> last_branch  // −∞ otherwise
      | OTHERWISE chain                     -> last_branch
      | [LABEL] declared                    -> stated
      | [LABEL] interval                    -> stated
      | quantifier

interval: sum _IN group                                     // x ∈ [0, 1]

declared: sum _IN REALS ["^" atom]                          // x ∈ ℝ³
        | sum FREE

quantifier: FOR_ALL                                         // for all i
          | FOR_ALL _FROM sum "…" sum                       // for i = 1, …, m

?chain: sum (RELATION sum)*                                 // 0 ≤ α ≤ C
?sum: signed (SIGN signed)*
?signed: term | SIGN signed

?term: product
     | iterated
     | product iterated                     -> side_by_side // CΣξ
     | product TIMES iterated               -> times
     | product "/" iterated                 -> over
iterated: ITERATED ["_" group ["^" atom]] term              // Σᵢ takes the rest of its term

?product: factor
        | product factor                    -> side_by_side // 2x
        | product TIMES operand             -> times
        | product "/" operand               -> over
?operand: factor | SIGN operand             -> signed

?factor: postfix
       | PREFIX factor                      -> prefixed     // log x, √2, ∂L
       | NABLA ["_" group] factor           -> gradient
?postfix: atom
        | postfix "^" exponent              -> power
        | postfix "_" group                 -> indexed
        | postfix "'"                       -> transposed
        | postfix MARK                      -> marked       // ξ*, w⁺, (1 − z)₊
?exponent: atom | SIGN exponent             -> signed

?atom: NUMBER                               -> number
     | NAME                                 -> name
     | group
     | FUNCTION group                       -> call         // max(0, z), L(x, λ)
     | FRACTION atom atom                   -> fraction
     | ROOT group atom                      -> root         // \sqrt[3]{8}
     | OPEN_BAR sum _CLOSE_BAR              -> bars         // |x| and ‖x‖

group: OPEN row (";" row)* [LAST_COMMA] _CLOSE                       // (x + y), (1, 2), [1 0; 0 1]
row: entry ("," entry)*
?entry: chain | declared | interval | quantifier
      | chain quantifier                    -> generated    // sum(x[i] for i = 1..3)

%declare NUMBER NAME LABEL SENSE SIGN TIMES RELATION MARK FUNCTION PREFIX ITERATED NABLA
%declare FRACTION ROOT OPEN _CLOSE OPEN_BAR _CLOSE_BAR SEPARATOR WHERE OR IF OTHERWISE
%declare FOR_ALL _FROM _IN REALS FREE LAST_COMMA
"""
