"""hypogenic 0.3.5 through its classes, as its examples drive it. Runs in its own environment."""

import json
import logging
import sys
from pathlib import Path

import pandas as pd
from hypogenic.algorithm.generation import DefaultGeneration
from hypogenic.algorithm.inference import DefaultInference
from hypogenic.algorithm.replace import DefaultReplace
from hypogenic.algorithm.update import DefaultUpdate
from hypogenic.extract_label import hotel_reviews_extract_label
from hypogenic.LLM_wrapper import GPTWrapper
from hypogenic.logger_config import LoggerConfig
from hypogenic.tasks import BaseTask
from hypogenic.utils import get_results
from hypothesis_agent.data_analysis_agent.inference import MultiHypDefaultInference
from hypothesis_agent.data_analysis_agent.prompt import TestPrompt

# Now and then it misses a reply and waits out its timeout. The usual 20 would flatter Hypoweb.
TIMEOUT_SECONDS = 4


def main(config, model, concurrency):
    LoggerConfig.setup_logger(level=logging.WARNING)
    train, test = (
        pd.DataFrame(json.loads(Path(name).read_text())) for name in ("visited.json", "test.json")
    )
    task = BaseTask(config, extract_label=hotel_reviews_extract_label)
    api, prompts = GPTWrapper(model, timeout=TIMEOUT_SECONDS), TestPrompt(task)
    inference = DefaultInference(api, prompts, train, task)
    update = DefaultUpdate(
        DefaultGeneration(api, prompts, inference, task),
        inference,
        DefaultReplace(20),
        save_path=".",
        num_init=10,
        k=10,
        alpha=0.5,
        update_batch_size=10,
        num_hypotheses_to_update=1,
        update_hypotheses_per_batch=10,
        save_every_n_examples=10,
    )
    calling = {"max_concurrent": int(concurrency), "temperature": 1e-5, "max_tokens": 4000}
    bank = update.batched_initialize_hypotheses(
        10, init_batch_size=10, init_hypotheses_per_batch=10, **calling
    )
    bank = update.update(bank, current_epoch=0, current_seed=0, **calling)
    tester = MultiHypDefaultInference(api, prompts, train, task)
    scores = get_results(*tester.run_inference_final(test, bank, **calling))
    print(json.dumps({"hypotheses": list(bank), "scores": {"test": scores}}))


if __name__ == "__main__":
    main(*sys.argv[1:])
