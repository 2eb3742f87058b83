# "Roll d20" has a planted bug: it works only on the second tap. The run finishes, and reports it.
version: 1
name: Roll a d20
app: com.tapdeck.dice
tags: [example]
steps:
  - launch
  - tap: Roll d20
    expect: {matches: 'You rolled \d+'}
    timeout: 2
