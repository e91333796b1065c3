question: For whom does exercise lessen the symptoms of depression?
treatment: A programme of physical exercise.
control: No programme of exercise, such as usual care or a waiting list.
outcome: Depressive symptoms at the end of the programme, on a scale where higher is worse
measure: hedges_g
direction: lower
moderators:
  - name: exercise
    values: [aerobic, resistance, mind-body, mixed]
    synonyms:
      aerobic: [walking, running, cycling, endurance]
      resistance: [strength, weights]
      mind-body: [yoga, tai chi, qigong]
    guidance: The main kind of exercise.
  - name: supervised
    values: ["yes", "no"]
    guidance: Whether an instructor led most sessions.
  - name: comparator
    values: [usual care, waiting list, attention control]
    synonyms:
      usual care: [treatment as usual, TAU]
      waiting list: [waitlist, wait-list]
    guidance: What the control group got.
  - name: weeks
    kind: number
    cut_points: [8, 16]
    guidance: The length of the programme in weeks.
  - name: mean age
    kind: number
    cut_points: [18, 60]
    guidance: The participants' mean age in years.
  - name: scale
    kind: text
    guidance: The name of the questionnaire or interview.
