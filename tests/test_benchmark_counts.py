from benchmarks.beside_hypogenic.tally import Call, Span, tally


def test_calls_are_counted_apart_for_training_and_test():
    def call(prompt, row, at, chain):
        return Call(prompt, "", [row], proposes=False, at=at, cpu_seconds=at / 2, chain=chain)

    calls = [call("abXY", 0, 2, 1), call("cdef", 1, 2, 1), call("abZW", 1, 3, 2)]
    calls += [call("abXY test", 2, 6, 3)]

    figures = tally(calls, Span(started=0, ended=7, cpu_seconds=4, train_rows=2))

    training, whole = figures["training"], figures["whole"]
    assert (training["calls"], training["prompt_characters"], training["round_trips"]) == (3, 12, 2)
    assert (training["prefix_share"], whole["prefix_share"]) == (round(2 / 12, 4), round(6 / 21, 4))
    parts = [figures[part] for part in ("start-up", "training", "test", "whole")]
    assert [(p["seconds"], p["cpu_seconds"]) for p in parts] == [(2, 1), (4, 2), (1, 1), (7, 4)]
