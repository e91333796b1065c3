"""A generation job: train a bank, then test it. Resuming is running this again."""

from dataclasses import asdict

from generation import planning
from generation.datasets.recipe import TRAIN, wording
from generation.method import hypogenic, prompts, scores, task
from generation.method.agents import PackedJudge, Proposer, SeparateJudge
from generation.method.settings import PACKED
from generation.models import Example, Prediction, Run
from hypoweb.jobs.reporter import Reporter
from hypoweb.llm.gateway import Gateway
from hypoweb.llm.prompts import Sampling


def execute(reporter: Reporter) -> None:
    run = Run.objects.get(job=reporter.job)
    settings, meter = run.settings, run.job.meters.get()
    held_out = planning.sample(run.dataset, settings)
    training = held_out.pop(TRAIN)
    plan = planning.plan(run.dataset, settings, meter.endpoint, meter.concurrency)
    training_share = plan.training.seconds / plan.seconds if plan.seconds else 0.5

    with Gateway(meter, reporter, Sampling(settings.temperature, settings.max_tokens)) as gateway:
        bank = _train(run, training, gateway, reporter, training_share)
        examples = [example for rows in held_out.values() for example in rows]
        reporter.log(f"Testing {len(bank)} hypotheses on {len(examples):,} held-out rows.")
        predictions = _predict(run, bank, examples, gateway, reporter, training_share)

    run.scores = {
        split: _score(run, [p for p in predictions if p.example.split == split], training)
        for split in held_out
    }
    with reporter.saving():
        run.predictions.all().delete()
        Prediction.objects.bulk_create(predictions, batch_size=1000)
        run.save(update_fields=["scores"])


def _train(
    run: Run, rows: list[Example], gateway: Gateway, reporter: Reporter, share: float
) -> list[str]:
    settings, problem = run.settings, run.dataset.task
    judge = (PackedJudge if settings.judging == PACKED else SeparateJudge)(problem, gateway)
    examples = [task.Example(tuple(row.texts), row.label) for row in rows]
    proposer = Proposer(problem, gateway, reporter.log)
    reporter.progress("Proposing the first hypotheses")
    first_steps: dict[int, int] = {}
    logged = run.rounds.count()  # A resumed run passes these rounds again.
    for state in hypogenic.train(examples, proposer, judge, settings):
        first_step = first_steps.setdefault(state.round, state.step)
        with reporter.saving():
            run.rounds.update_or_create(
                number=state.round,
                defaults={
                    "first_step": first_step,
                    "last_step": state.step,
                    "hypotheses": [asdict(hypothesis) for hypothesis in state.bank],
                },
            )
        if state.step == first_step and state.round >= logged:
            new = sum(hypothesis.round == state.round for hypothesis in state.bank)
            event = f"Update {state.round}" if state.round else "First bank"
            reporter.log(
                f"{event}, at row {state.step}: {new} of {len(state.bank)} hypotheses are new."
            )
        reporter.progress(
            f"Training: row {state.step:,} of {len(rows):,}", share * state.step / len(rows)
        )
    # Left by an earlier attempt, if the endpoint's model was changed in between.
    run.rounds.filter(number__gt=state.round).delete()
    return [hypothesis.text for hypothesis in state.bank]


def _predict(
    run: Run,
    bank: list[str],
    rows: list[Example],
    gateway: Gateway,
    reporter: Reporter,
    done_before: float,
) -> list[Prediction]:
    def report(done: int) -> None:
        share = done_before + (1 - done_before) * done / len(rows)
        reporter.progress(f"Testing: {done:,} of {len(rows):,} rows", share)

    problem, brief = run.dataset.task, run.settings.brief_reasoning
    requests = [prompts.infer(problem, row.texts, bank, brief=brief) for row in rows]
    return [
        Prediction(
            run=run,
            example=row,
            label=verdict.label if verdict else None,
            reasoning=verdict.reasoning if verdict else "",
            request_key=gateway.key(request),
        )
        for row, request, verdict in zip(rows, requests, gateway.ask(requests, report), strict=True)
    ]


def _score(run: Run, predictions: list[Prediction], training: list[Example]) -> dict[str, object]:
    rows = [prediction.example for prediction in predictions]
    result = scores.score(
        [row.label for row in rows],
        [prediction.label for prediction in predictions],
        run.dataset.task.classes,
        groups=[row.group or wording(row.texts) for row in rows],
        seed=run.settings.seed,
    )
    trained_on = {wording(row.texts) for row in training}
    return asdict(result) | {"seen_in_training": sum(wording(r.texts) in trained_on for r in rows)}
