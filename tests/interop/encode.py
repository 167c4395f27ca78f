"""Checks `magicbyte encode` against real readers: python3 encode.py PATH_OF_MAGICBYTE

Confluent's deserializers read the bytes through a mock registry, and each kcat command is run against a broker on
loopback. Needs Java, Maven, kcat, and: pip install 'confluent-kafka[avro,json,protobuf]' grpcio-tools
"""

import datetime
import decimal
import importlib
import json
import os
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

from confluent_kafka import Consumer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic
from confluent_kafka.schema_registry import Schema, SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer
from confluent_kafka.schema_registry.json_schema import JSONDeserializer
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from google.protobuf import json_format

MAGICBYTE = Path(sys.argv[1]).resolve()
CONTEXT = SerializationContext("t", MessageField.VALUE)

PARCEL = {"type": "record", "name": "Parcel", "namespace": "shop", "fields": [
    {"name": "id", "type": "long"},
    {"name": "city", "type": ["null", "string"]},
    {"name": "state", "type": {"type": "enum", "name": "State", "symbols": ["NEW", "SENT"]}, "default": "SENT"},
    {"name": "fee", "type": {"type": "bytes", "logicalType": "decimal", "precision": 8, "scale": 2}},
    {"name": "sent", "type": {"type": "long", "logicalType": "timestamp-micros"}},
    {"name": "day", "type": {"type": "int", "logicalType": "date"}},
    {"name": "ref", "type": {"type": "string", "logicalType": "uuid"}},
    {"name": "weights", "type": {"type": "map", "values": {"type": "array", "items": "double"}}},
]}

ORDER = """syntax = "proto3"; package shop;
import "google/protobuf/timestamp.proto"; import "google/protobuf/struct.proto";
message Order {
  enum State { NEW = 0; PAID = 1; }
  sint64 id = 1; State state = 2; repeated int32 counts = 3; map<int32, string> names = 4; bytes blob = 5;
  google.protobuf.Timestamp placed = 6; google.protobuf.Struct extra = 7; optional uint32 tip = 8;
}
message Refund { message Reason { string text = 1; } Reason reason = 1; }
"""

# The key, the value and the headers of each record to produce.
RECORDS = [
    (b"it's \"quoted\"\n\0", b"-$(id) `id` %s \\n\r\n\0\xff\n", [("q", b"a'b\"c\n\xff $x"), ("q", b""), ("null", None)]),
    (b"<key><end>", b"<end><key_>", [("-k", b" padded "), ("gr\u00f6\u00dfe", b"a=b")]),
    (None, b"no key\n", []),
    (None, None, [("only", b"headers")]),
    (b"tombstone", None, []),
    (b"", None, []),
    (b"", b"", []),
    (b"empty value", b"", []),
    (b"\0", bytes(range(256)) * 4000, []),
]


def encode(text, *options):
    command = [MAGICBYTE, "encode", *options]
    return subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout


def check(name, got, wanted):
    if got != wanted:
        sys.exit(f"{name}: got {str(got)[:500]}, wanted {str(wanted)[:500]}")


def check_deserializers(folder):
    registry = SchemaRegistryClient.new_client({"url": "mock://"})

    def written(value, name, text, schema_id, *options):
        (folder / name).write_text(text)
        return encode(json.dumps(value), "--schema", f"{schema_id}={folder / name}", "--output", "raw", *options)

    def registered(value, text, kind):
        schema_id = registry.register_schema(f"subject-{len(text)}", Schema(text, kind))
        return written(value, "schema.json", text, schema_id)

    ref = "0f8fad5b-d9cb-469f-a165-70867728950e"
    parcel = {"id": -2**63, "city": {"string": "K\u00f6ln"}, "fee": "-12.5", "sent": "2026-04-09T09:05:03.000012+02:00",
              "day": "1969-12-31", "ref": ref, "weights": {"a": [1.5, -0.1], "b": []}}
    check("Avro", AvroDeserializer(registry)(registered(parcel, json.dumps(PARCEL), "AVRO"), CONTEXT), {
        **parcel, "city": "K\u00f6ln", "state": "SENT", "fee": decimal.Decimal("-12.50"), "ref": uuid.UUID(ref),
        "sent": datetime.datetime(2026, 4, 9, 7, 5, 3, 12, datetime.timezone.utc), "day": datetime.date(1969, 12, 31),
    })
    check("Avro bytes", AvroDeserializer(registry)(registered("0x00ff", '"bytes"', "AVRO"), CONTEXT), b"\0\xff")
    schema = json.dumps({"type": "object", "properties": {"id": {"type": "integer"}}, "additionalProperties": False})
    check("JSON Schema", JSONDeserializer(schema, None, registry)(registered({"id": 1}, schema, "JSON"), CONTEXT), {"id": 1})

    (folder / "order.proto").write_text(ORDER)
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", "-I.", "--python_out=.", "order.proto"], cwd=folder, check=True)
    sys.path.append(str(folder))
    shop = importlib.import_module("order_pb2")
    order = {"id": "-9007199254740993", "state": "PAID", "counts": [-1, 300], "names": {"7": "x"}, "blob": "AP8=",
             "placed": "1969-12-31T23:59:59.500Z", "extra": {"a": [None]}, "tip": 0}
    for message, value in [(shop.Order, order), (shop.Refund, {"reason": {}}), (shop.Refund.Reason, {"text": "late"})]:
        name, wanted = message.DESCRIPTOR.full_name, json_format.ParseDict(value, message())
        theirs = ProtobufSerializer(message, registry)(wanted, CONTEXT)
        ours = written(value, "order.proto", ORDER, int.from_bytes(theirs[1:5], "big"), "--message", name)
        check(name, ProtobufDeserializer(message)(ours, CONTEXT), wanted)
        check(f"the bytes of {name}", ours.hex(), theirs.hex())
    print("Confluent's deserializers read 6 values as they were meant.")


def kcat_command(key, value, headers):
    listed = [{"key": name, "value": None if data is None else "0x" + data.hex()} for name, data in headers]
    options = ["--output", "kcat", "--topic", "t", "--value", "null" if value is None else "bytes"]
    options += [] if key is None else ["--key", "bytes", "--key-text", key.hex()]
    options += ["--headers", json.dumps(listed)] if headers else []
    return encode((value or b"").hex(), *options)


def check_kcat(address):
    admin = AdminClient({"bootstrap.servers": address})
    admin.create_topics([NewTopic("t", 1)])["t"].result()
    consumer = Consumer({"bootstrap.servers": address, "group.id": "check", "enable.auto.commit": False})
    consumer.assign([TopicPartition("t", 0, 0)])
    for index, record in enumerate(RECORDS):
        subprocess.run(["bash"], input=kcat_command(*record), env={**os.environ, "BROKER": address}, check=True)
        got = consumer.poll(30)
        if got is None:
            sys.exit(f"record {index} did not arrive")
        check(f"record {index}", (got.offset(), got.key(), got.value(), got.headers() or []), (index, *record))
    check("records in all", consumer.get_watermark_offsets(TopicPartition("t", 0))[1], len(RECORDS))
    consumer.close()
    print(f"kcat produced {len(RECORDS)} records exactly.")


def with_broker(folder, action):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    run = Path(__file__).parent.parent / "fixtures/generator/run"
    with subprocess.Popen([run, "broker", str(port), folder / "broker"], stdout=subprocess.PIPE, text=True) as broker:
        try:
            next(line for line in broker.stdout if "listening" in line)
            action(f"127.0.0.1:{port}")
        finally:
            broker.terminate()


with tempfile.TemporaryDirectory() as scratch:
    check_deserializers(Path(scratch))
    with_broker(Path(scratch), check_kcat)
