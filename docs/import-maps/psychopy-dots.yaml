# PsychoPy Builder: cued random-dot motion, from the course repository kogpsy/neuroscicomplabFS22.
task: dots
columns:
  participant: Pseudonym
  stimulus: direction
  response: dots_keyboard_response.keys
  response_time: dots_keyboard_response.rt
conditions: [cue]
values:
  response: {f: left, j: right}
upper: right
time_unit: s
keep: main_blocks_loop.thisN   # filled in the main loop, and empty in practice
