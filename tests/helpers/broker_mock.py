"""The brokers' APIs on a loopback port, as their documentation describes them. A request that breaks a
documented rule is answered as the broker would, and noted in `broken`."""

import hashlib
import hmac
import json
import threading
import time
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote

KEY, SECRET, TOKEN, QUERY = "key-0a1b2c", "secret-3d4e5f", "987650000012345", "424242"
MINUTE, HOUR, DAY = 60_000, 3_600_000, 86_400_000


class Broken(Exception):
    pass


def require(holds, rule):
    if not holds:
        raise Broken(rule)


def signed(text):
    return hmac.new(SECRET.encode(), text.encode(), hashlib.sha256).hexdigest()


def iso(ms):
    return datetime.fromtimestamp(ms / 1000, UTC).isoformat()


class Handler(BaseHTTPRequestHandler):
    """It has GET alone: a request that could change anything is answered with 501."""

    def do_GET(self):
        mock = self.server
        path, _, raw = self.path.partition("?")
        mock.requests.append((path, query := dict(parse_qsl(raw))))
        mock.on_request()
        status, headers, fault = 200, {}, mock.faults(path, query)
        try:
            body = getattr(mock, mock.ROUTES[path])(query, raw, self.headers)
        except Broken as rule:
            mock.broken.append(str(rule))
            status, body = 400, {"code": -1100, "msg": str(rule)}
        if isinstance(fault, tuple):
            status, headers, body = fault
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data[: len(data) // 2] if fault == "drop" else data)

    def log_message(self, *_):
        pass


class Brokers(ThreadingHTTPServer):
    """`faults(path, query)` may return "drop", or a status, headers and a body to answer with."""

    ROUTES = {  # noqa: RUF012
        "/api/v3/time": "binance_time",
        "/fapi/v1/time": "binance_time",
        "/api/v3/account": "binance_account",
        "/api/v3/ticker/price": "binance_tickers",
        "/api/v3/myTrades": "binance_spot",
        "/fapi/v1/userTrades": "binance_futures",
        "/fapi/v1/income": "binance_income",
        "/v5/market/time": "bybit_time",
        "/v5/execution/list": "bybit_executions",
        "/v2/account": "alpaca_account",
        "/v2/clock": "alpaca_clock",
        "/v2/account/activities": "alpaca_others",
        "/v2/account/activities/FILL": "alpaca_fills",
        "/flex/SendRequest": "flex_request",
        "/flex/GetStatement": "flex_statement",
    }

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.broken = [], []
        self.faults = lambda path, query: None
        self.on_request = lambda: None
        self.ahead = -5 * MINUTE
        self.held, self.spot, self.futures, self.income, self.activities = [], [], [], [], []
        self.bybit = {"spot": [], "linear": []}
        self.flex, self.flex_polls = "", 0
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def now(self):
        return int(time.time() * 1000) + self.ahead

    def asked(self, path):
        return [query for asked, query in self.requests if asked == path]

    def fail(self, path, fault, *, after=0, times=1):
        first = len(self.asked(path)) + after
        self.faults = lambda asked, _: fault if asked == path and 0 < len(self.asked(path)) - first <= times else None

    def _in_time(self, timestamp, window):
        require(self.now() - int(window) <= int(timestamp) < self.now() + 1000, "the timestamp is outside recvWindow")

    def _binance(self, query, raw, headers):
        text, _, signature = raw.rpartition("&signature=")
        require(headers["X-MBX-APIKEY"] == KEY and signature == signed(text), "the signature is not valid")
        require(int(query.get("recvWindow", 5000)) <= 60_000, "recvWindow is at most 60000")
        self._in_time(query["timestamp"], query.get("recvWindow", 5000))
        require((limit := int(query.get("limit", 500))) <= 1000, "limit is at most 1000")
        return limit

    def _binance_fills(self, fills, span, query, *request):
        limit = self._binance(query, *request)
        fills = [fill for fill in fills if fill["symbol"] == query["symbol"]]
        if "fromId" in query:
            require(not query.keys() & {"startTime", "endTime"}, "fromId cannot be sent with times")
            return [fill for fill in fills if fill["id"] >= int(query["fromId"])][:limit]
        if "startTime" not in query:
            return fills[-limit:]
        start, end = int(query["startTime"]), int(query["endTime"])
        require(0 <= end - start <= span and start > self.now() - 90 * DAY, "the window is too long or too old")
        return [fill for fill in fills if start <= fill["time"] <= end][:limit]

    def binance_time(self, *_):
        return {"serverTime": self.now()}

    def binance_account(self, *request):
        self._binance(*request)
        return {"balances": [{"asset": asset, "free": "1", "locked": "0"} for asset in self.held]}

    def binance_tickers(self, *_):
        return [{"symbol": symbol, "price": "1"} for symbol in ("BTCUSDT", "ETHUSDT", "ETHBTC", "SOLUSDT")]

    def binance_spot(self, *request):
        return self._binance_fills(self.spot, DAY, *request)

    def binance_futures(self, *request):
        return self._binance_fills(self.futures, 7 * DAY, *request)

    def binance_income(self, query, *request):
        limit, start = self._binance(query, *request), max(int(query["startTime"]), self.now() - 90 * DAY)
        found = [entry for entry in self.income if start <= entry["time"] <= int(query["endTime"])]
        return sorted(found, key=lambda entry: entry["time"])[:limit]

    def bybit_time(self, *_):
        return {"retCode": 0, "retMsg": "OK", "result": {"timeNano": str(self.now() * 1_000_000)}}

    def bybit_executions(self, query, raw, headers):
        timestamp, window = headers["X-BAPI-TIMESTAMP"], headers["X-BAPI-RECV-WINDOW"]
        expected = signed(timestamp + KEY + window + raw)
        require(headers["X-BAPI-API-KEY"] == KEY and headers["X-BAPI-SIGN"] == expected, "the signature is not valid")
        self._in_time(timestamp, window)
        start, end, limit = int(query["startTime"]), int(query["endTime"]), int(query.get("limit", 50))
        require(0 <= end - start <= 7 * DAY and start > self.now() - 730 * DAY, "the window is too long or too old")
        require(limit <= 100, "limit is at most 100")
        found = [each for each in self.bybit[query["category"]][::-1] if start <= int(each["execTime"]) <= end]
        at = int(query.get("cursor", "0:").partition(":")[0])
        page = found[at : at + limit]
        following = quote(f"{at + limit}:2,x") if page else ""  # so the last page of a window is empty
        return {"retCode": 0, "retMsg": "OK", "result": {"list": page, "nextPageCursor": following}}

    def _alpaca(self, headers):
        require((headers["APCA-API-KEY-ID"], headers["APCA-API-SECRET-KEY"]) == (KEY, SECRET), "the keys are not valid")

    def alpaca_account(self, query, raw, headers):
        self._alpaca(headers)
        return {"account_number": "PA77", "currency": "USD"}

    def alpaca_clock(self, query, raw, headers):
        self._alpaca(headers)
        return {"timestamp": iso(self.now())}

    def _activities(self, found, query, headers):
        self._alpaca(headers)
        require((size := int(query.get("page_size", 100))) <= 100, "page_size is at most 100")
        after = query.get("after", "")
        found = [each for each in found if each.get("transaction_time", each.get("date")) > after]
        found = found if query.get("direction") == "asc" else found[::-1]
        at = [each["id"] for each in found].index(query["page_token"]) + 1 if "page_token" in query else 0
        return found[at : at + size]

    def alpaca_fills(self, query, raw, headers):
        return self._activities([each for each in self.activities if each["activity_type"] == "FILL"], query, headers)

    def alpaca_others(self, query, raw, headers):
        every = query.get("category") != "non_trade_activity"
        return self._activities([a for a in self.activities if every or a["activity_type"] != "FILL"], query, headers)

    def _flex(self, query, headers):
        require(query["t"] == TOKEN and query["v"] == "3" and "/" in headers["User-Agent"], "no token or no agent")

    def flex_request(self, query, raw, headers):
        self._flex(query, headers)
        require(query["q"] == QUERY and 0 < int(query["p"]) <= 365, "the query or its period is not valid")
        self.flex_polls = 0
        return flex_status(f"<Status>Success</Status><ReferenceCode>77</ReferenceCode><Url>{self.url}/other</Url>")

    def flex_statement(self, query, raw, headers):
        self._flex(query, headers)
        require(query["q"] == "77", "the reference code is not valid")
        self.flex_polls += 1
        return self.flex if self.flex_polls > 1 else flex_error(1019, "Statement generation in progress.")


def flex_status(content):
    return f"<FlexStatementResponse>{content}</FlexStatementResponse>"


def flex_error(code, message):
    return flex_status(f"<Status>Fail</Status><ErrorCode>{code}</ErrorCode><ErrorMessage>{message}</ErrorMessage>")
