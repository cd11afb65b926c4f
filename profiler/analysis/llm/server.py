"""Ask an OpenAI-compatible server about passages: side by side, politely, and trusting nothing."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import httpx2
import openai

from crawler.addresses import is_loopback
from crawler.errors import UserError
from crawler.processes import WAKE_SECONDS
from crawler.web.retry_after import retry_after
from lexicon.passages import MaskedPassage
from lexicon.prompt import Answer, AnswerError, answer_schema, messages, parse_answer
from profiler.progress import say

#: What the prompt, the longest passage and an answer take together.
CONTEXT_TOKENS = 4096
#: One token each, for every tokenizer. With the prompt, they come to a little under the above.
_FILLER = "1." + " the" * 2400
_ANSWER_TRIES, _REQUEST_TRIES, _RATE_LIMITED_TRIES = 3, 4, 7
_FIRST_BACKOFF, _LONGEST_WAIT = 1.0, 600
#: After this many unusable answers in a row, the rest would only cost money.
_HOPELESS = 20
#: The client would add those that the user's $OPENAI_* variables hold for another server.
_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
_TOO_SMALL = f"Give the model a context of at least {CONTEXT_TOKENS:,} tokens for each request"


class _RejectedError(AnswerError):
    """The server would not take this request, though it may take another."""


class _Completion(NamedTuple):
    content: str
    finish_reason: object
    refused: bool
    #: 0 where the server does not say.
    prompt_tokens: int
    model: str


class ChatServer:
    def __init__(self, url: str, model: str, concurrency: int, timeout: float) -> None:
        self._host = _checked_host(url)
        self._model, self._concurrency = model, concurrency
        self._key = os.environ.get("PROFILER_LLM_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise UserError("PROFILER_LLM_KEY holds a character that no key has. Set it again.")
        http = httpx2.Client(
            event_hooks={"request": [self._set_headers]},
            # What is meant for this machine must not leave it by way of a proxy.
            trust_env=not is_loopback(urlsplit(url).hostname or ""),
        )
        self._client = openai.OpenAI(
            base_url=url,
            api_key="unused",
            timeout=httpx2.Timeout(timeout, connect=10),
            # Its own retries would hold back one request, while the others went on.
            max_retries=0,
            http_client=http,
        )
        self._takes_schema = self._takes_temperature = True
        self._admitted = False
        self._resume_at = 0.0
        self._stopped = threading.Event()

    def close(self) -> None:
        self._stopped.set()
        self._client.close()

    def probe(self) -> str:
        """Find which settings the server takes and whether it cuts a prompt. Return its model.

        A prompt of known length shows a cut exactly, and does not rest on the model's wits.
        """
        limit, faults = {"max_tokens": 16}, 0
        while True:
            try:
                reply = self._complete(messages(_FILLER), 1, **limit)
                break
            except _RejectedError as rejection:
                reason = str(rejection).lower()
                if "temperature" in reason and self._takes_temperature:
                    self._takes_temperature = False
                elif "max_completion_tokens" in reason and limit:
                    limit = {}
                elif "context" in reason:
                    raise UserError(f"The first request {rejection}. {_TOO_SMALL}.") from None
                elif self._takes_schema:
                    self._takes_schema = False
                else:
                    raise UserError(f"The first request to {self._host} {rejection}.") from None
            except AnswerError as fault:
                if (faults := faults + 1) == _ANSWER_TRIES:
                    raise UserError(f"The first answer from {self._host} {fault}.") from None
        self._admitted = True
        if not self._takes_schema:
            say(f"{self._host} takes no JSON schema, so more answers may need a second try.")
        if not reply.prompt_tokens:
            say(f"{self._host} does not count tokens, so a cut would not show. {_TOO_SMALL}.")
        return reply.model

    def answers(
        self, passages: Sequence[MaskedPassage]
    ) -> Iterator[tuple[int, Answer | AnswerError]]:
        """Each passage's index with its outcome, as they come.

        Where the run cannot go on, the answers that are on their way still come before the error.
        """
        waiting: SimpleQueue[int] = SimpleQueue()
        done: SimpleQueue[tuple[int, Answer | Exception] | None] = SimpleQueue()
        for index in range(len(passages)):
            waiting.put(index)

        def work() -> None:
            with suppress(Empty):
                while not self._stopped.is_set():
                    index = waiting.get_nowait()
                    try:
                        done.put((index, self._answer(passages[index])))
                    except AnswerError as fault:
                        done.put((index, fault))
                    except Exception as error:
                        done.put((index, error))
                        self._stopped.set()
            done.put(None)

        # An executor's threads would keep the program from ending at Ctrl-C.
        for _ in range(working := min(self._concurrency, len(passages))):
            threading.Thread(target=work, daemon=True).start()
        fatal: Exception | None = None
        failures = 0
        while working:
            try:
                outcome = done.get(timeout=WAKE_SECONDS)
            except Empty:
                continue
            match outcome:
                case None:
                    working -= 1
                case (index, AnswerError() as fault):
                    yield index, fault
                    if (failures := failures + 1) == _HOPELESS:
                        self._stopped.set()
                        fatal = fatal or UserError(
                            f"{failures} passages in a row got no usable answer, and the last "
                            f"{fault}. Test the model with `profiler check-llm`."
                        )
                case (_, Exception() as error):
                    fatal = fatal or error
                case (index, answer):
                    failures = 0
                    yield index, answer
        if fatal:
            raise fatal

    def _answer(self, passage: MaskedPassage) -> Answer:
        fault = None
        for _ in range(_ANSWER_TRIES - 1):
            try:
                return self._ask(passage, fault)
            except _RejectedError:
                raise
            except AnswerError as error:
                fault = error
        return self._ask(passage, fault)

    def _ask(self, passage: MaskedPassage, fault: AnswerError | None) -> Answer:
        reply = self._complete(messages(passage.text, fault), len(passage.spans))
        if reply.refused or reply.finish_reason == "content_filter":
            raise AnswerError("was a refusal")
        if reply.finish_reason in ("length", "error", "abort"):
            raise AnswerError("was cut off")
        return parse_answer(reply.content, len(passage.spans))

    def _complete(self, chat: list[dict[str, str]], sentences: int, **limit: int) -> _Completion:
        body: dict[str, Any] = {"model": self._model, "messages": chat, **limit}
        if self._takes_temperature:
            body["temperature"] = 0
        if self._takes_schema:
            schema = {"name": "statements", "strict": True, "schema": answer_schema(sentences)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        reply = _completion(self._post(body))
        # No tokenizer makes fewer tokens than there are words.
        words = sum(len(message["content"].split()) for message in chat)
        if 0 < reply.prompt_tokens < words:
            raise UserError(
                f"{self._host} cut a prompt of {words:,} words to {reply.prompt_tokens:,} tokens. "
                f"{_TOO_SMALL} (Ollama: OLLAMA_CONTEXT_LENGTH, llama.cpp: --ctx-size)."
            )
        return reply

    def _post(self, body: dict[str, Any]) -> httpx2.Response:
        """Try again while the fault may pass. `UserError` means that no request can succeed."""
        if os.environ.get("PROFILER_OFFLINE"):
            raise UserError(
                f"This needs the language model at {self._host}, and --offline forbids every "
                "request. Run it without that, and without $PROFILER_OFFLINE."
            )
        tries = 0
        while True:
            self._await_turn()
            backoff = _FIRST_BACKOFF * 2**tries
            tries += 1
            try:
                return self._client.post("/chat/completions", body=body, cast_to=httpx2.Response)
            except openai.APIConnectionError as error:
                if isinstance(error.__cause__, httpx2.ReadTimeout):
                    raise AnswerError("took longer than PROFILER_LLM_TIMEOUT allows") from None
                if tries >= _REQUEST_TRIES:
                    raise UserError(
                        f"No server answers at {self._host} ({self._quoted(error.__cause__)}). "
                        "Start it, or check PROFILER_LLM_URL."
                    ) from None
            except openai.APIStatusError as error:
                self._raise_unless_passing(error, tries)
                asked = retry_after(error.response.headers.get("Retry-After", ""))
                if asked is not None or error.status_code == 429:
                    self._pause_all(backoff if asked is None else asked)
                    continue
            self._stopped.wait(backoff)

    def _raise_unless_passing(self, error: openai.APIStatusError, tries: int) -> None:
        status, reason = error.status_code, self._reason(error)
        # Once the key has worked, 403 is how some hosts refuse one passage.
        if status == 401 or (status == 403 and not self._admitted):
            raise UserError(f"{self._host} refuses the request ({reason}). Check PROFILER_LLM_KEY.")
        if status in (404, 405) or status < 400:
            raise UserError(
                f'{self._host} has no model "{self._model}" at that address ({reason}). Check '
                "PROFILER_LLM_MODEL, and that PROFILER_LLM_URL ends in /v1."
            )
        if status == 402 or (status == 429 and tries >= _RATE_LIMITED_TRIES):
            raise UserError(f"{self._host} takes no more requests ({reason}). Run again later.")
        if status != 429 and (tries >= _REQUEST_TRIES or (status < 500 and status != 408)):
            raise _RejectedError(f"was turned down ({reason})")

    def _pause_all(self, seconds: float) -> None:
        if seconds > _LONGEST_WAIT:
            raise UserError(f"{self._host} asks for a wait of {seconds:,.0f} s. Run again then.")
        now = time.monotonic()
        if seconds >= 10 and self._resume_at < now:
            say(f"Waiting {seconds:,.0f} s for {self._host}, which is busy.")
        self._resume_at = max(self._resume_at, now + seconds)

    def _await_turn(self) -> None:
        while (left := self._resume_at - time.monotonic()) > 0 and not self._stopped.wait(left):
            pass
        if self._stopped.is_set():
            raise UserError("The run was stopped.")

    def _reason(self, error: openai.APIStatusError) -> str:
        said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        # A server that refuses a key may repeat a part of it.
        if error.status_code in (401, 403) or not said:
            return f"status {error.status_code}"
        return f"status {error.status_code}: {self._quoted(said)}"

    def _quoted(self, said: object) -> str:
        text = str(said).replace(self._key, "[key]") if self._key else str(said)
        return " ".join(text.split())[:300].rstrip(".")

    def _set_headers(self, request: httpx2.Request) -> None:
        for name in request.headers.keys() - _HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"


def _checked_host(url: str) -> str:
    """A wrong address is not repeated, since it may hold a key."""
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        httpx2.URL(url)
    except (ValueError, httpx2.InvalidURL):
        valid = False
    if not valid:
        raise UserError(
            "Set PROFILER_LLM_URL to the server's address, such as http://localhost:11434/v1."
        )
    if "@" in parts.netloc or parts.query:
        raise UserError(
            "PROFILER_LLM_URL may hold no password or query. A key goes in PROFILER_LLM_KEY."
        )
    return parts.netloc


def _completion(response: httpx2.Response) -> _Completion:
    try:
        body = response.json()
        choice = body["choices"][0]
        return _Completion(
            str(choice["message"].get("content") or ""),
            choice.get("finish_reason"),
            bool(choice["message"].get("refusal")),
            int((body.get("usage") or {}).get("prompt_tokens") or 0),
            str(body.get("model") or ""),
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise AnswerError("was not a chat completion") from None
