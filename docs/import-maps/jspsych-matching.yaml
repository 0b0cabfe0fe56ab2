# jsPsych: shape-label matching, from the Chuan-Peng Lab's TopDownSPE study (Experiment 1A).
# The file has no participant column, so its name is the ID.
task: matching
columns:
  stimulus: correct_response
  response: response
  response_time: rt
conditions: {label: word}
values:
  stimulus: &keys {j: match, f: mismatch}
  response: *keys
  label: {自我: self, 朋友: friend, 生人: stranger, をる: filler}
upper: match
time_unit: ms
keep: {trial_type: psychophysics, condition: same}   # `same` is the main phase
