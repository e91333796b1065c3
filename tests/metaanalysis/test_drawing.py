from metaanalysis.results.drawing import Line, forest


def test_an_interval_that_is_cut_at_the_axis_ends_in_an_arrowhead():
    intervals = [(-0.5, 0.5), (-3, 0.5), None, (-3, 3)]
    lines = [Line("Study", 0, interval, weight=1) for interval in intervals]
    chart = forest(lines, "hedges_g", ends=(-1, 1), pooled=0, narrow=True).to_dict()
    marks = [mark for values in chart["datasets"].values() for mark in values]
    heads = [(mark["row"], mark["effect"]) for mark in marks if "triangle" in mark.get("shape", "")]
    assert heads == [(1, -1), (3, -1), (3, 1)]
