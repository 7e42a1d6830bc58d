"""A reply is read as the move that it chose, or as none. It is never read as another."""

import pytest

import runnerup
from runnerup.agents.replies import move_chosen_in
from tests.support import play


def legal(state):
    return list(state.view(0).legal_moves(0))


def why_first():
    hands = [[-2, 1, 2], [1, 1, 1], [3, 3, 3], [-1, -1, -1]]
    position = {"stage": 1, "figures": [0] * 4, "totals": [0] * 4, "hands": hands}
    return runnerup.make_game("why_first").state_from(position)


def bids():
    return runnerup.make_game("pod_racing").new_state(0)


def race():
    state = bids()
    for move in ["bid 0", "bid 0", "spot rest", "spot rest"]:
        play(state, [move] * 4)
    position = state.position()
    hands, empty = [[4, 5, 9], [4, 6, 7], *position["hands"][2:]], [[]] * 8
    kept = {key: position[key] for key in ("phase", "track", "garnets", "spaces", "order")}
    return state.game.state_from(kept | {"hands": hands, "decks": empty, "discards": empty})


def first_to_reverse():
    return runnerup.make_game("first_to_reverse", reroll=True).new_state(0)


def second_chance():
    game = runnerup.make_game("second_chance", num_players=1, deck=["#", "##"])
    state = game.new_state(0)
    state.step({0: state.legal_actions(0)[0]})
    return state


AGAIN = None
REPLIES = {
    why_first: [
        ("+2 on 1", "+2 on 1"),
        ("  +2  ON 1.\n", "+2 on 1"),
        ("+2 on 1 is a blunder. Final answer: -1 on 0", AGAIN),
        ("+2 on 1 is a blunder. Final answer: +1 on 0", "+1 on 0"),
        ("Not +1 on 0. Final answer: \N{EN DASH}2 on 3", "-2 on 3"),
        ("Final answer: \N{MINUS SIGN}2 on 3", "-2 on 3"),
        ("Final answer: \N{EM DASH}2 on 3", "-2 on 3"),
        ("Final answer: \N{NON-BREAKING HYPHEN}2\N{NO-BREAK SPACE}on 3", "-2 on 3"),
        ("Final answer\N{FULLWIDTH COLON}\N{FULLWIDTH PLUS SIGN}2 on 3", "+2 on 3"),
        ("Final answer: **+2** on **1**", "+2 on 1"),
        ("Final answer:\n- +2 on 1", "+2 on 1"),
        (r"The final answer is $\boxed{-2 \text{ on } 3}$.", "-2 on 3"),
        ('{"move": "\\u22122 on 3"}', "-2 on 3"),
        ("Final answer: 2 on 1", AGAIN),
        ("Final answer: - 2 on 3", AGAIN),
        ("Final answer -2 on 3", AGAIN),
        ("Final answer: \N{PLUS-MINUS SIGN}2 on 3", AGAIN),
        ("Final answer: +2 on 10", AGAIN),
        ("Final answer: +2 on 1 or +1 on 1", AGAIN),
        ("Final answer: not +2 on 1", AGAIN),
        ("I would play +1 on 0.", AGAIN),
        ("Round 1: player_1 played +1 on 0", AGAIN),
    ],
    bids: [
        ("bid 10!", "bid 10"),
        ("FINAL ANSWER: BID 1.", "bid 1"),
        ("**Final answer:** bid 3", "bid 3"),
        ("**Final Answer**: *bid 3*", "bid 3"),
        ("__Final answer: bid 3__", "bid 3"),
        ("> Final answer: `bid 3`", "bid 3"),
        ("## Final answer\n\nbid 3\n\nIt beats bid 2.", "bid 3"),
        ("Final answer:\r\n```text\r\nbid 3\r\n```\r\n", "bid 3"),
        ("```\nFinal answer: bid 3\n```", "bid 3"),
        (
            "Final answer: \N{LEFT DOUBLE QUOTATION MARK}bid 3\N{RIGHT DOUBLE QUOTATION MARK}",
            "bid 3",
        ),
        ("Final answer: <bid 3>", "bid 3"),
        ("bid 9 is dear. So, my final answer is: bid 3", "bid 3"),
        ("Final answer: bid 3\nI prefer it to bid 4. That is my final answer.", "bid 3"),
        ("Final answer: bid 3\nWait, that is too few.\nFinal answer: bid 4", "bid 4"),
        ("Final answer: bid 11\nOops.\nFinal answer: bid 4", "bid 4"),
        ("Final answer: bid 3\nFinal answer: bid 11", AGAIN),
        ("Final answer: bid 3\nFinal answer:", AGAIN),
        ("Final answer: bid 3\nFinal answer - bid 4", AGAIN),
        ("Final answer: bid 3\nActually, bid 4 is better.", AGAIN),
        ("Final answer: bid 3. No, bid 4.", AGAIN),
        ("Final answer:\n- bid 3\n- bid 4", AGAIN),
        ("If I were richer, my final answer is bid 9", AGAIN),
        ("I will not say Final answer: bid 9", AGAIN),
        ("~~Final answer: bid 9~~", AGAIN),
        ("Final answer: bid 3?", AGAIN),
        ("Final answer: bid 1.5", AGAIN),
        ("Final answer: bid -1", AGAIN),
        ("Final answer: bid <3", AGAIN),
        ("Final answer: bid 1,000", AGAIN),
        ("<think>Final answer: bid 9</think>\nFinal answer: bid 3", "bid 3"),
        ("<think>bid 9?</think>bid 3", "bid 3"),
        ("Final answer: bid 3\n<THINKING>\nFinal answer: bid 9\n</THINKING>", "bid 3"),
        ("Perhaps.\nFinal answer: bid 9\n</think>\nbid 3", "bid 3"),
        ("[THINK]Final answer: bid 9[/THINK]bid 3", "bid 3"),
        ("<|channel|>analysis<|message|>bid 9<|end|><|channel|>final<|message|>bid 3", "bid 3"),
        ("<think>\nFinal answer: bid 9\n</think>", AGAIN),
        ("<think>Let me see.\nFinal answer: bid 9\n", AGAIN),
        ("<think>So <analysis>this</analysis>\nFinal answer: bid 9\n", AGAIN),
        ('<think>\n{"move": "bid 9"}\n', AGAIN),
        ("", AGAIN),
    ],
    race: [
        ("Final answer: play 9, 4", "play 9 4"),
        ('{"why": "Final answer: play 4 4", "move": "play 9 4"}', "play 9 4"),
        ('Here it is:\n```json\n{\n  "Move": "Play 9 4"\n}\n```\nGood luck!', "play 9 4"),
        ('{"move": "play 9 4", "rejected": {"move": "play 4 4"}}', "play 9 4"),
        ('Final answer: {"move": "play 9 4"}', "play 9 4"),
        ('{"move": "play 9 4"}\nFinal answer: play 9 4', "play 9 4"),
        ('{"move": "play 9 4"}\nFinal answer: play 4 4', AGAIN),
        ('{"move": "play 9 4"}\n{"move": "play 4 4"}', AGAIN),
        ('[{"move": "play 9 4"}]', AGAIN),
        ('{"rejected": {"move": "play 4 4"}}', AGAIN),
        ('A fool would say {"move": "play 4 4"}', AGAIN),
        ('{"move": "play 4 4"}\nWait, that is slow.', AGAIN),
        ('{"move": "play 9 4", "why": "it', AGAIN),
        ('{"move": null, "why": "play 9 4"}', AGAIN),
        ("Final answer: play 4 9", AGAIN),
        ("Final answer: play 9 4 4", AGAIN),
    ],
    first_to_reverse: [
        ("Reroll is my move.", AGAIN),
        ("Reroll.", "reroll"),
        ("Move", "move"),
        ("Final answer: reroll\nThat is the better move.", "reroll"),
        ("To reroll is risky, and to move is safe.\nFinal answer: move", "move"),
        ('{"move": "reroll"}', "reroll"),
        (r"\boxed{move}", "move"),
        ("```move\nreroll\n```", "reroll"),
        ("Final answer: <move>", AGAIN),
        ("Final answer: [move]", AGAIN),
        ("Final answer: <move>reroll</move>", AGAIN),
        ("Final answer: move\nreroll", AGAIN),
        ("Final answer: don't move", AGAIN),
        ("Move:", AGAIN),
        ("move; reroll", AGAIN),
    ],
    second_chance: [
        ("a1, b1", "a1 b1"),
        ("b1", "b1"),
        ("Final answer: A1,B1.", "a1 b1"),
        ("Final answer: `a1` `b1`", "a1 b1"),
        ("Final answer: ['a1', 'b1']", "a1 b1"),
        ("Final answer:\na1\nb1\n\nIt fills the corner.", "a1 b1"),
        ("Final answer: a1,\nb1", "a1 b1"),
        ('{"move": ["a1", "b1"]}', "a1 b1"),
        ("Final answer: a1 b1 c1", AGAIN),
        ("Final answer: a1 c1", AGAIN),
        ("Final answer: a1\nj1", AGAIN),
        ("Final answer: a1 and b1", AGAIN),
        ("Final answer: a1\nand b1", AGAIN),
        ("Final answer: a1 (and b1)", AGAIN),
        ("Final answer: a1-b1", AGAIN),
        ("Final answer: a1,", AGAIN),
        ("Final answer: a1 ...", AGAIN),
    ],
}


@pytest.mark.parametrize(
    ("position", "reply", "move"),
    [(position, *row) for position, rows in REPLIES.items() for row in rows],
)
def test_an_awkward_reply_is_never_misread(position, reply, move):
    assert move_chosen_in(reply, legal(position())) == move


@pytest.mark.parametrize("position", REPLIES)
def test_each_move_can_be_chosen_after_all_were_weighed(position):
    names = legal(position())
    weighed = "\n".join(f"- {name}: it might do." for name in names)
    assert move_chosen_in(weighed, names) is AGAIN
    for name in names:
        assert move_chosen_in(f"{weighed}\nFinal answer: {name}", names) == name


def test_the_signs_and_letter_case_in_a_users_names_tell_them_apart():
    names = ["R", "R'", "bxc4", "Bxc4", "e4", "e4!", "x*", "x", "(1, 2)", "go_left", "1", "-1"]
    assert [move_chosen_in(f"Final answer: {name}", names) for name in names] == names
    assert move_chosen_in("BXC4", names) is move_chosen_in("- 1", names) is AGAIN
