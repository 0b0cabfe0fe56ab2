# Lexical decisions among 75% or 25% words: Wagenmakers, Ratcliff, Gomez & McKoon (2008).
task: lexical
columns:
  participant: participant
  block: block
  stimulus: frequency        # the file's own `stimulus` column is only an item number
  response: response
  response_time: rt
conditions: {words: proportion, frequency: frequency}
values:
  stimulus: {1..3: word, 4..6: nonword}
  response: {1: word, 0: nonword, -1: n/a}
  words: {1: 25%, 2: 75%}
  frequency: {1: high, 2: low, 3: very low, 4..6: nonword}
upper: word
time_unit: s
keep: {practice: 0}
window_s: [0.18, 3]
