kind: likert
title: Rate ideas about help desk messages
minutes: 12
background: >-
  A help desk has to tell urgent messages from routine ones. For this example, take it as known that
  outages and close deadlines mark urgent messages, and that requests for conveniences mark routine ones.
methods:
  - name: About content
    hypotheses:
      - Messages about a fault that stops several people are more often urgent.
      - Messages that mention money being lost are more often urgent.
      - Messages about a stranger's access to an account are more often urgent.
      - Messages that ask how to do something are more often routine.
      - Messages about the look of a page are more often routine.
  - name: About style
    hypotheses:
      - Messages that state the fault before any greeting are more often urgent.
      - Messages that count time in minutes are more often urgent.
      - Messages with "could" or "would" are more often routine.
      - Messages that end in a question mark are more often routine.
      - Messages written as "we" and not as "I" are more often urgent.
consent:
  description: This is an example study. You will rate made-up hypotheses about help desk messages.
  contacts: Ask whoever gave you the link.
comprehension: []
recruitment:
  open_link: true
