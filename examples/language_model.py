"""A small instruction model from the Hugging Face hub plays Why First?, against random play.

pip install transformers
python examples/language_model.py [DEALS [MODEL]]
"""

import sys

from transformers import pipeline

import runnerup
from runnerup.agents import TextAgent


def main(deals: int = 32, model: str = "HuggingFaceTB/SmolLM2-135M-Instruct") -> None:
    generate = pipeline("text-generation", model, device="cpu", dtype="float32")
    generate.tokenizer.padding_side = "left"

    def reply(prompts: list[str]) -> list[str]:
        # The model goes on from these words, so it spends no tokens on reasoning.
        begun = {"role": "assistant", "content": "Final answer:"}
        chats = [[{"role": "user", "content": prompt}, begun] for prompt in prompts]
        answers = generate(chats, max_new_tokens=12, do_sample=False, batch_size=8)
        return [answer[0]["generated_text"][-1]["content"] for answer in answers]

    game = runnerup.make_game("why_first", preset="tiny2")
    agent = TextAgent(game, reply, batched=True)
    results = runnerup.benchmarks.run_benchmark(
        game, {model: agent, "random": "random"}, deals=deals
    )
    print("win share against random:", results.agents[0].win_share)
    timing = results.timing[0]
    print(
        f"Of {timing.asked} choices, {timing.asked_again} were asked again, "
        f"and {timing.played_at_random} were then played at random."
    )
    print(f"A decision took {timing.processor_seconds_per_decision:.1f} seconds of CPU time.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]), *sys.argv[2:])
