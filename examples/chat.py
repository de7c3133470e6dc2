"""Chat with Hana through any OpenAI-compatible address. Type while she talks to cut her off.

Usage: chat.py SHOSA_ADDRESS API_ADDRESS MODEL. A key is taken from OPENAI_API_KEY.
"""

import json
import os
import sys
import threading

import requests
from websockets.sync.client import connect

address, api, model = sys.argv[1:]
PROMPT = "You are Hana, a guide. Answer briefly. You may use [happy], [sad], [wave] and [nod]."
history = [{"role": "system", "content": PROMPT}]


def send(do, **fields):
    socket.send(json.dumps({"do": do, "agent": "hana", **fields}))


def tokens():
    key = {"Authorization": f"Bearer {os.environ.get('OPENAI_API_KEY', 'none')}"}
    ask = {"model": model, "messages": history, "stream": True}
    url = f"{api.rstrip('/')}/chat/completions"
    with requests.post(url, json=ask, headers=key, stream=True, timeout=60) as response:
        response.raise_for_status()
        for line in response.iter_lines(chunk_size=1):
            if line.startswith(b"data:") and line[5:].strip() != b"[DONE]":
                for choice in json.loads(line[5:])["choices"]:
                    yield choice["delta"].get("content") or ""


def answer():
    try:
        for token in tokens():
            if cut_off.wait(0.006):  # the socket takes 200 messages a second
                break
            send("add-text", text=token)
    except requests.RequestException as error:
        print(error, file=sys.stderr)
    send("end-speech")
    for event in map(json.loads, socket):
        is_hers = (event.get("agent"), event.get("name")) == ("hana", "speech")
        if is_hers and event["kind"] in ("finished", "interrupted"):
            history.append({"role": "assistant", "content": event["message"]})  # what was heard
            return print(f"Hana ({event['kind']}): {event['message']}", flush=True)


with connect(address, proxy=None, max_queue=None) as socket:
    cut_off, turn = threading.Event(), None
    send("look-at", target="camera")
    for line in sys.stdin:
        if turn:
            cut_off.set(), send("stop"), turn.join(), cut_off.clear()
        history.append({"role": "user", "content": line.strip()})
        send("start-speech")
        (turn := threading.Thread(target=answer, daemon=True)).start()
    if turn:
        turn.join()
