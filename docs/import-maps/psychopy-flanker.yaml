# PsychoPy Builder, with lists in cells: the flanker task of NDCLab's MFE-C study (Hosseini, Buzzell).
task: flanker
columns:
  participant: id
  block: task_block_loop.thisN
  trial: task_trial_loop.thisN
  stimulus: target
  response: task1_stim_keyResp.keys
  response_time: task1_stim_keyResp.rt
conditions: {flankers: congruent}
values:
  response: {s: left, k: right}
  flankers: {1: congruent, 0: incongruent}
upper: right
time_unit: s
keep: task_trial_loop.thisN
