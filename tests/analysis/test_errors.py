from twochoice_analysis.errors import InputError, first_few, suggestion


def test_a_slip_gets_the_nearest_choice_in_its_own_case():
    assert suggestion("pseudonim", ["date", "Pseudonym"]) == "Did you mean 'Pseudonym'?"


def test_a_short_name_finds_the_long_one_that_holds_it():
    assert suggestion("rt", ["key_resp.rt", "participant"]) == "Did you mean 'key_resp.rt'?"


def test_choices_are_listed_briefly_when_none_is_near():
    assert suggestion("x", [1, 2]) == "The choices are: 1, 2."
    assert suggestion("x", []) == "The choices are: none."
    assert len(suggestion("x" * 10**6, (f"{n}" * 1000 for n in range(10**9)))) < 1100


def test_a_message_cannot_drive_the_terminal():
    assert str(InputError("é\x1b[2J\udc80\nnext")) == "é\\x1b[2J\\udc80\nnext"


def test_many_messages_are_cut_short():
    assert first_few(["a", "b"]) == "a\nb"
    assert first_few(["a"] * 13) == "a\n" * 10 + "... and 3 more."
