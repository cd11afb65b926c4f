import time
from itertools import count

import pytest

from profiler import LanguageModel, UserError, text_statements
from tests.chat import error, is_probe
from tests.standin import Reply

TEXT = "Ada Byron was born in London. She whistled all day."
KEY = "sk-not-for-printing"


def read(text=TEXT, **settings):
    found = text_statements(text, "Ada Byron", reader=LanguageModel(**settings))
    return [one.sentence for one in found]


def passages(number):
    return " ".join(f"She whistled for {minutes} minutes." for minutes in range(30 * number))


FAULTS = {
    "was not JSON": lambda chat, body: chat.completion(body, "I cannot help with that."),
    "was cut off": lambda chat, body: chat.completion(body, '{"statements": []}', "length"),
    "was a refusal": lambda chat, body: chat.completion(body, None, refusal="No."),
    "a refusal": lambda chat, body: chat.completion(body, '{"statements": []}', "content_filter"),
    "does not have": lambda chat, body: chat.coded(body, {3: ["con+"]}),
    "not a chat completion": lambda chat, body: Reply("<html>Sign in</html>"),
    "status 500": lambda chat, body: error(500),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_that_passes_is_retried(chat, fault):
    chat.fault = lambda body: len(chat.passages) in (1, 2) and FAULTS[fault](chat, body)
    assert read() == ["She whistled all day."]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_that_lasts_is_reported_and_is_never_nothing_said(chat, fault):
    chat.fault = lambda body: not is_probe(body) and FAULTS[fault](chat, body)
    with pytest.raises(UserError, match=f'Ada Byron, from "Ada Byron was born.*{fault}'):
        read()
    assert len(chat.passages) in (3, 4)


def test_a_fault_in_the_first_answer_is_retried_too(chat):
    chat.fault = lambda body: len(chat.bodies) == 1 and Reply("{")
    assert read() == ["She whistled all day."]


def test_a_passage_that_a_host_forbids_is_named_and_not_sent_again(chat):
    chat.fault = lambda body: not is_probe(body) and error(403)
    with pytest.raises(UserError, match=r"Ada Byron, from .*status 403"):
        read()
    assert len(chat.passages) == 1


def test_a_hopeless_model_is_not_asked_about_everything(chat):
    chat.fault = lambda body: chat.completion(body, "What?")
    with pytest.raises(UserError, match="20 passages in a row"):
        read(passages(60), concurrency=1)
    assert len(set(chat.passages)) < 30


def test_a_slow_answer_is_given_up(chat):
    chat.fault = lambda body: None if is_probe(body) else time.sleep(3)
    with pytest.raises(UserError, match="PROFILER_LLM_TIMEOUT"):
        read(timeout=0.5)


def test_a_context_that_cuts_silently_is_noticed_before_any_text_is_sent(chat):
    chat.context = 2048
    with pytest.raises(UserError, match=r"to 2,048 tokens.*at least 4,096"):
        read()
    assert chat.passages == []


def test_a_later_cut_is_noticed_too(chat):
    chat.fault = lambda body: setattr(chat, "context", 4096 if is_probe(body) else 512)
    with pytest.raises(UserError, match="to 512 tokens"):
        read()


def test_a_context_that_the_server_calls_too_small_is_explained(chat):
    chat.fault = lambda body: error(400, "the request exceeds the available context size")
    with pytest.raises(UserError, match="at least 4,096"):
        read()


def test_a_server_that_counts_no_tokens_is_used_with_a_warning(chat, capsys):
    chat.context = 0
    assert read()
    assert "does not count tokens" in capsys.readouterr().err


def test_the_schema_allows_only_the_passages_own_numbers(chat):
    read()
    schema = chat.bodies[-1]["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["statements"]["items"]["properties"]["sentence"]["enum"] == [1, 2]
    assert chat.bodies[-1]["temperature"] == 0


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("response_format", "Unknown field."),
        ("temperature", "Only the default temperature is supported."),
        ("max_tokens", "Use max_completion_tokens instead."),
    ],
)
def test_only_the_setting_that_a_server_refuses_is_left_out(chat, setting, message):
    chat.fault = lambda body: setting in body and error(400, message)
    assert read() == ["She whistled all day."]
    assert {"response_format", "temperature"} - set(chat.bodies[-1]) <= {setting}


def test_requests_run_side_by_side_within_the_limit(chat):
    chat.fault = lambda body: time.sleep(0.1)
    assert len(read(passages(9), concurrency=3)) == 270
    assert chat.most_at_once == 3


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_holds_back_every_request(chat, status):
    turn, refused = count(), []

    def fault(body):
        if next(turn) == 1:
            refused.append(time.monotonic())
            return error(status, **{"Retry-After": "1"})
        return time.sleep(0.2)

    chat.fault = fault
    assert len(read(passages(4), concurrency=2)) == 120
    # The first three are the probe, the refused request, and the one beside it.
    assert min(chat.times[3:]) >= refused[0] + 1


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (error(429, **{"Retry-After": "86400"}), "wait of 86,400 s"),
        (error(429), "no more requests"),
        (error(401, f"Wrong key: {KEY[:9]}..."), "PROFILER_LLM_KEY"),
        (error(404, f"No model for {KEY}"), "PROFILER_LLM_MODEL"),
        (error(400, f"Bad request from {KEY}"), "status 400"),
        (error(307, Location="/v1/chat/completions"), "status 307"),
    ],
)
def test_a_refusal_is_explained_without_the_key(chat, monkeypatch, reply, message):
    monkeypatch.setenv("PROFILER_LLM_KEY", KEY)
    chat.fault = lambda body: reply
    with pytest.raises(UserError, match=message) as raised:
        read()
    assert KEY[:9] not in str(raised.value)
    assert chat.headers[0]["authorization"] == f"Bearer {KEY}"


def test_settings_for_other_servers_are_not_used(chat, monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Key: {KEY}")
    assert read()
    assert KEY not in str(chat.headers)
    assert "authorization" not in chat.headers[0]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MODEL", ""),
        ("URL", ""),
        ("URL", "{host}/v1"),
        ("URL", "http://{host}"),
        ("URL", "http://[{host}/v1"),
        ("URL", f"http://me:{KEY}@{{host}}/v1"),
        ("URL", f"http://{{host}}/v1?key={KEY}"),
        ("KEY", f"{KEY}\nmore"),
        ("CONCURRENCY", "0"),
        ("CONCURRENCY", "1000"),
        ("TIMEOUT", "soon"),
    ],
)
def test_a_bad_setting_is_named(chat, cli, monkeypatch, name, value):
    monkeypatch.setenv(f"PROFILER_LLM_{name}", value.format(host=chat.url.split("/")[2]))
    result = cli("statements", "-", "--reader", "llm", stdin=TEXT)
    assert result.code == 1
    assert f"PROFILER_LLM_{name}" in result.err
    assert KEY not in result.err
    assert chat.bodies == []


def test_a_server_that_is_gone_is_named(chat):
    chat.close()
    with pytest.raises(UserError, match=r"No server answers at 127\.0\.0\.1"):
        read()


def test_offline_the_server_is_not_asked(chat, monkeypatch):
    monkeypatch.setenv("PROFILER_OFFLINE", "1")
    with pytest.raises(UserError, match="--offline forbids"):
        read()
    assert chat.bodies == []
