# The memory test in the same file as psychopy-flanker.yaml: which of two objects was seen before?
task: memory
columns:
  participant: id
  block: surprise_block_loop.thisN
  trial: trials.thisN
  stimulus: which_side_old_object_displayed
  response: surprise_key_resp.keys
  response_time: surprise_key_resp.rt
values:
  response: {s: left, k: right}
upper: right
time_unit: s
keep: trials.thisN
