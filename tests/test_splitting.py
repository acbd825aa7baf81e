"""Sentence ends in text as people have it. A bar marks each end in these model-written texts."""

import json

import pytest

import paraext
from paraext.cli import main

ENGLISH = """
He gave the ring to me. |Anna saw it.
The cat sat. |Marta stood.
The boy was ill. |Doctors came.
It was all a con. |Pavel knew.
So did I. |Marta did not.
The answer was no. |Five people left.
It was a work of art. |I kept it.
The lamp went out… |Somebody laughed.
She hesitated… |“Go on,” he said.
Well… maybe not today.
Pens, paper, etc. I keep in the drawer.
The wall was rebuilt.² |Little of it stands.
The abbey closed in 1539.‡ |Its bells were sold.
The mill burned.12 |Nobody rebuilt it.
He called it “a triumph.”³ |Few agreed.
The road was paved.[citation needed] |Trade grew.
1. Wash the rice.\\n|2. Add water.\\n|3. Wait.
1) Wash the rice\\n|2) Add water\\n|3) Wait
a) Wash the rice\\n|b) Add water
Do this:\\n|1. Wash the rice\\n|2. Add the water, and then\\nwait
1. Dawn breaks. |2. The guard sleeps. |3. We run.
Pack these:\\n|- a rope\\n|- two lamps\\n|- some bread
– Ida wakes\\n|– She runs
The road was long and it wound up through the hills\\n- or so they said - to a town.
PART TWO\\n|The ferry had not run since the storm, and the pier was gone. |We waited.
A Night at Sea\\n|Marta had never been so far from land as she was on that night.
The last harvest\\n|It was late in October when the carts came down from the hills.
Chapter IV\\n|Homeward\\n|Pavel came back to the valley in the spring of the next year.
Sen. Lee Park, R-Tex., spoke first. |Others followed.
The bill by Rep. Al Fox, D-Calif., and two others failed.
Gov. Ann Ray (D-Mass.) signed it. |It took effect.
He shouted Fire! and ran. |We followed.
Ah! what a night that was. |Nobody slept.
She asked why? but got no answer.
See chap. 3, vol. IV, p. 9 for more. |It is brief.
Compare Rom. 8:1 with Isa. 2:4 now. |They differ.
It is in sec. 4 and art. 12 of the code.
The pipe is 3" thick. |It burst. |The new one is 5" thick.
I lost :( so I left. |She won. |Good for her :) I say.
"We leave now. |The horses were ready. |"Ride," he said.
He left (nobody knows why. |She stayed. |Her son (the elder) wept.
We won the match 🏆 |Then we ate pizza.
It rained all day ☔️☔️ |Nobody went out.
We ❤ New York a lot.
IDA: Come in\\n|TOM: I cannot stay\\n|IDA: Then go
Dr. Lee: It is broken\\n|Patient: Which bone
The message that reached the camp was meant for\\nMarta: it said that the pass was shut.
The tally of all the boats that came home was\\n12. |The rest were lost.
We drove from the coast all the way up to New\\nYork and slept there.
I met Mr.\\nPark at noon.
"Go home!" Tom shouted. |Nobody moved.
"Is it far?" I asked quietly. |She laughed.
"Is it far?" |Tom shouted at the dog.
It was the '90s. |We were poor. |The kids' shoes had holes.
Add 2 tbsp. sugar and approx. half the milk. |Stir.
It was _over._ |Nobody spoke.
The mill burned.[^mill] |Nobody rebuilt it.
He said, "Wait for me. I am coming." |Then he ran.
"""
OTHERS = """
de Im 18. Jahrhundert kam die Pest. |Viele flohen.
de Sie feierte ihren 80. Geburtstag. |Alle kamen.
de Er starb 1918. |Sein Sohn erbte.
de Sie war 12. |Ihr Bruder war älter.
fr Mlle. Petit est partie. |Mme. Brun reste.
fr La ville tomba en 30 apr. J.-C. sous les coups. |Elle brûla.
ru — Стой! — крикнул он. |Все замерли.
deu Sie feierte ihren 80. Geburtstag. |Alle kamen.
zh “快跑！”她喊道。|大家都跑了。
zh “为什么？”孩子问。|没有人知道。
zh 风小了……|船慢慢靠岸。
zh 我……我不知道。
zh 她说：“我不去。”|父亲没有说。
ja 「どこへ行くの？」と母が聞いた。|私は黙った。
"""
CASES = [("en", line) for line in ENGLISH.strip().replace("\\n", "\r").split("\n")]
CASES += [tuple(line.split(" ", 1)) for line in OTHERS.strip().split("\n")]
SPOKEN = (
    "okay so this girl finds an old map in the attic and she shows it to her brother and he just "
    "laughs at her so she goes off to the island on her own and then a storm comes up and the boat "
    "turns over but a fisherman pulls her out and they find the treasure together"
)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("language", "barred"), CASES)
def test_ends(language, barred, line_end):
    barred = barred.replace("\r", line_end)
    expected = [sentence.strip() for sentence in barred.split("|")]
    assert paraext.split(barred.replace("|", ""), language=language) == expected


def test_the_language_is_detected():
    text = "Im 18. Jahrhundert kam die Pest in die Stadt. Viele Menschen flohen in die Berge."
    assert len(paraext.split(text)) == 2


def test_a_transcript_is_cut_at_clauses_and_linked_in_order():
    written = (
        "A girl finds a map in the attic. Her brother laughs at her. She goes to the island alone. "
        "A storm turns the boat over. A fisherman saves her. Together they find the treasure."
    )
    result = paraext.align({"spoken": SPOKEN, "written": written})
    pieces = result.documents[0].sentences
    assert " ".join(pieces) == SPOKEN
    assert len(pieces) >= 4
    assert all(piece.split()[0] in ("okay", "and", "so", "but") for piece in pieces)
    places = [(link.a.sentence, link.b.sentence) for link in result.links]
    assert len({a for a, _ in places}) >= 4
    assert [b for _, b in places] == sorted(b for _, b in places)
    assert [warning.doc for warning in result.warnings if "punctuation" in warning.reason] == [
        "spoken"
    ]


@pytest.mark.parametrize("text", ["word " * 500, "天" * 500])
def test_any_text_without_stops_is_cut(text):
    pieces = paraext.split(text)
    assert len(pieces) > 9
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")


def test_a_long_sentence_with_a_stop_stays_whole():
    assert len(paraext.split(SPOKEN + ".")) == 1


def test_the_command_prints_what_reads_back_the_same(tmp_path, capsys):
    (tmp_path / "a.txt").write_text("Am 3. Mai kam sie.\nEr\nging.")
    assert main(["split", str(tmp_path / "a.txt"), "--language", "de"]) == 0
    printed = capsys.readouterr().out
    assert json.loads(printed)["sentences"] == ["Am 3. Mai kam sie.", "Er\nging."]
    (tmp_path / "again.jsonl").write_text(printed)
    main(["split", str(tmp_path / "again.jsonl")])
    assert capsys.readouterr().out == printed
    main(["split", str(tmp_path / "again.jsonl"), "--text"])
    assert capsys.readouterr().out == "Am 3. Mai kam sie.\nEr ging.\n\n"
