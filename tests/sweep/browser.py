"""Drives headless Chromium through a pipe."""
import base64
import fcntl
import json
import os
import subprocess

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --remote-debugging-pipe""".split()


class Browser:
    def __init__(self, profile):
        commands, self.to_browser = os.pipe()
        self.from_browser, answers = os.pipe()

        def connect():
            # Chromium reads descriptor 3 and writes 4, which either pipe may be using now.
            high = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (commands, answers)]
            for number, end in enumerate(high, start=3):
                os.dup2(end, number)

        self.process = subprocess.Popen(
            ["chromium", *FLAGS, "--host-resolver-rules=MAP * ~NOTFOUND",
             f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])],
            preexec_fn=connect, close_fds=False, stderr=subprocess.DEVNULL)
        os.close(commands)
        os.close(answers)
        self.unread, self.events, self.session = b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setDeviceMetricsOverride",
                  width=1040, height=1100, deviceScaleFactor=1, mobile=False)

    def receive(self):
        while b"\0" not in self.unread:
            block = os.read(self.from_browser, 1 << 16)
            if not block:
                raise RuntimeError("Chromium ended")
            self.unread += block
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        os.write(self.to_browser, json.dumps(request).encode() + b"\0")
        while "id" not in (message := self.receive()):
            pass
        return message["result"]

    def open(self, page):
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def screenshot(self):
        """The whole page, as a PNG."""
        area = {**self.call("Page.getLayoutMetrics")["cssContentSize"], "scale": 1}
        shot = self.call("Page.captureScreenshot", clip=area, captureBeyondViewport=True)
        return base64.b64decode(shot["data"])

    def value_of(self, script):
        return self.call("Runtime.evaluate", expression=script, returnByValue=True)["result"]["value"]

    def seen(self, *methods):
        return [event["params"] for event in self.events if event["method"] in methods]

    def complaints(self):
        return self.seen("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")

    def requests(self):
        sent = self.seen("Network.requestWillBeSent")
        urls = [one["request"]["url"] for one in sent[1:]]
        return [url for url in urls if not url.startswith("data:")]

    def close(self):
        self.session = {}
        self.call("Browser.close")
        self.process.wait()
