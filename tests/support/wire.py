"""Each provider's wire format, and a model server on loopback that speaks OpenAI's."""

import json
import threading
from contextlib import suppress
from http.server import ThreadingHTTPServer

import httpcore2
import httpx
from respx.mocks import HTTPCoreMocker

from orchestrator.testing import Prompt
from tests.support.loopback import QuietHandler


class BothHttpCores(HTTPCoreMocker):
    """The OpenAI and Anthropic SDKs send through httpx2, which respx does not intercept by itself."""

    name = "both_httpcores"
    targets = [*HTTPCoreMocker.targets, *(t.replace("httpcore", "httpcore2") for t in HTTPCoreMocker.targets)]  # noqa: RUF012

    @classmethod
    def from_sync_httpx_response(cls, httpx_response, target, **kwargs):
        if type(target).__module__.startswith("httpcore2"):
            return httpcore2.Response(
                httpx_response.status_code, headers=httpx_response.headers.raw, content=httpx_response.stream
            )
        return super().from_sync_httpx_response(httpx_response, target, **kwargs)


def prompt_in(body):
    if "contents" in body:
        return Prompt(_text(body["systemInstruction"]["parts"]), _text(body["contents"][-1]["parts"]))
    messages = body.get("messages") or body["input"]
    return Prompt(_text(body.get("system") or messages[0]["content"]), _text(messages[-1]["content"]))


def _text(content):
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def openai_reply(text, stop="complete", **more):
    message = {"role": "assistant", "content": text}
    if stop == "refused":
        message["refusal"] = "I cannot help with that."
    choice = {"index": 0, "message": message, "finish_reason": "length" if stop == "cut_off" else "stop"}
    usage = {"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 1050}
    about = {"id": "c", "object": "chat.completion", "created": 1, "model": "m", "system_fingerprint": "fp"}
    return httpx.Response(200, json=about | {"choices": [choice], "usage": usage} | more)


def responses_reply(text, stop="complete"):
    """OpenAI's Responses API."""
    part = {"type": "refusal", "refusal": "No."} if stop == "refused" else {"type": "output_text", "text": text}
    message = {"type": "message", "id": "m", "role": "assistant", "content": [part | {"annotations": []}]}
    status = {"status": "completed", "usage": {"input_tokens": 1000, "output_tokens": 50, "total_tokens": 1050}}
    if stop == "cut_off":
        status |= {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
    return httpx.Response(200, json={"id": "r", "object": "response", "model": "m", "output": [message]} | status)


def anthropic_reply(text, stop="complete"):
    """With its thinking, and its text in two parts."""
    parts = [{"type": "thinking", "thinking": '{"steps": [], "grades": {}}', "signature": "s"}]
    parts += [{"type": "text", "text": part} for part in (text[:20], text[20:])]
    reason = {"complete": "end_turn", "cut_off": "max_tokens", "refused": "refusal"}[stop]
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": parts, "stop_reason": reason}
    return httpx.Response(200, json=message | {"usage": {"input_tokens": 1000, "output_tokens": 50}})


def ollama_reply(text, stop="complete"):
    """Streamed as JSON Lines. Ollama has no field for a refusal, which arrives as prose."""
    text = "I cannot help with that." if stop == "refused" else text
    lines = [{"message": {"role": "assistant", "content": part}, "done": False} for part in (text[:20], text[20:], "")]
    lines[-1] |= {
        "done": True,
        "done_reason": "length" if stop == "cut_off" else "stop",
        "prompt_eval_count": 1000,
        "eval_count": 50,
    }
    return httpx.Response(200, text="\n".join(json.dumps({"model": "m"} | line) for line in lines))


def gemini_reply(text, stop="complete"):
    reason = {"complete": "STOP", "cut_off": "MAX_TOKENS", "refused": "PROHIBITED_CONTENT"}[stop]
    candidate = {"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": reason}
    usage = {"promptTokenCount": 1000, "candidatesTokenCount": 50, "totalTokenCount": 1050}
    return httpx.Response(200, json={"candidates": [candidate], "usageMetadata": usage})


def bedrock_reply(text, stop="complete"):
    """The Converse API."""
    reason = {"complete": "end_turn", "cut_off": "max_tokens", "refused": "guardrail_intervened"}[stop]
    usage = {"inputTokens": 1000, "outputTokens": 50, "totalTokens": 1050}
    output = {"message": {"role": "assistant", "content": [{"text": text}]}}
    return httpx.Response(
        200, json={"output": output, "stopReason": reason, "usage": usage, "metrics": {"latencyMs": 1}}
    )


def error_reply(provider, status, message="It went wrong", code="error", **headers):
    body = {
        "openai": {"error": {"message": message, "type": code, "code": code}},
        "anthropic": {"type": "error", "error": {"type": code, "message": message}},
        "ollama": {"error": message},
        "bedrock": {"message": message},
        "gemini": {"error": {"code": status, "message": message, "status": code}},
        "mistral": {"object": "error", "message": message, "type": code},
        "openrouter": {"error": {"code": status, "message": message}},
    }[provider.replace("azure", "openai")]
    return httpx.Response(status, json=body, headers={name.replace("_", "-"): value for name, value in headers.items()})


class ModelServer(ThreadingHTTPServer):
    """`answer` takes the Prompt and gives a dict to reply with, or a whole response."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = Prompt.plain_reply
        self.prompts = []
        self.options = ["--model", "openai:mock", "--base-url", f"http://127.0.0.1:{self.server_port}/v1"]
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()


class _Handler(QuietHandler):
    def do_POST(self):
        prompt = prompt_in(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.prompts.append(prompt)
        answer = self.server.answer(prompt)
        response = openai_reply(json.dumps(answer)) if isinstance(answer, dict) else answer
        send(self, response)


def send(handler, response):
    with suppress(ConnectionError):  # the client may have been killed
        handler.send_response(response.status_code)
        for header in response.headers.items():
            handler.send_header(*header)
        handler.end_headers()
        handler.wfile.write(response.content)
