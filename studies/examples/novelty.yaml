kind: novelty
title: Compare ideas about help desk messages
minutes: 10
first:
  name: Familiar ideas
  hypotheses:
    - Outages are urgent.
    - A close deadline makes a message urgent.
    - Threats to security are urgent.
    - Lost data is urgent.
    - Requests for new features are routine.
    - Questions about how to do something are routine.
    - Cosmetic faults are routine.
    - A fault that has a workaround is routine.
second:
  name: Further ideas
  hypotheses:
    - When a service is down, the message is urgent.
    - A fault that customers can see is more urgent than one that only staff can.
    - Writers who count time in minutes are reporting something urgent.
    - A fault that is still spreading is more urgent than one that has stopped.
    - Writers who say "we" report more urgent matters than those who say "I".
    - A request that opens with an apology is routine.
    - Asking for something that does not exist yet is routine.
    - Plans for next month or later are routine.
consent:
  description: This is an example study. You will compare made-up hypotheses about help desk messages.
  contacts: Ask whoever gave you the link.
comprehension: []
recruitment:
  open_link: true
