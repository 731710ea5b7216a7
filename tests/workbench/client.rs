//! A running workbench, and requests to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::harness::Desk;

/// Only a fault makes a test wait this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Bench {
    pub process: Child,
    pub host: String,
    pub token: String,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Bench {
    pub fn open(desk: &Desk) -> Self {
        Self::start(desk.command(&["open", "--no-browser"]))
    }

    pub fn start(mut command: Command) -> Self {
        let mut process = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut address = String::new();
        BufReader::new(process.stdout.take().unwrap())
            .read_line(&mut address)
            .unwrap();
        let parts: Vec<&str> = address.trim().split('/').collect();
        let ["http:", "", host, token, ""] = parts[..] else {
            panic!("the first line is {address:?}");
        };
        Self {
            host: host.to_owned(),
            token: token.to_owned(),
            process,
        }
    }

    /// `head` is the request line and any headers, each with its line end. With no answer the status is 0.
    pub fn send(&self, head: &str, body: &[u8]) -> Reply {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        // A refusal may come, and the connection close, before all is sent.
        _ = stream.write_all(&[head.as_bytes(), b"Connection: close\r\n\r\n", body].concat());
        let mut bytes = Vec::new();
        _ = stream.read_to_end(&mut bytes);
        let text = String::from_utf8_lossy(&bytes);
        let (head, body) = text.split_once("\r\n\r\n").unwrap_or_default();
        Reply {
            status: head
                .split(' ')
                .nth(1)
                .map_or(0, |code| code.parse().unwrap()),
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }

    /// The start of a request that is in order.
    pub fn head(&self, method: &str, path: &str) -> String {
        format!(
            "{method} /{}/{path} HTTP/1.1\r\nHost: {}\r\n",
            self.token, self.host
        )
    }

    pub fn post(&self, path: &str, body: &[u8]) -> Reply {
        let head = format!(
            "{}Content-Length: {}\r\n",
            self.head("POST", path),
            body.len()
        );
        self.send(&head, body)
    }

    pub fn try_call(&self, call: &Value) -> Reply {
        self.post("call", call.to_string().as_bytes())
    }

    #[track_caller]
    pub fn call(&self, call: Value) -> Value {
        let reply = self.try_call(&call);
        assert_eq!(reply.status, 200, "{call}: {}", reply.body);
        serde_json::from_str(&reply.body).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, call: Value, wanted: &str) {
        let reply = self.try_call(&call);
        assert_eq!(reply.status, 422, "{call}: {}", reply.body);
        assert!(reply.body.contains(wanted), "{}", reply.body);
    }

    #[track_caller]
    pub fn edit(&self, edit: Value) -> Value {
        self.call(json!({ "call": "edit", "edit": edit }))
    }

    pub fn status(&self) -> Value {
        self.call(json!({ "call": "status", "after": 0 }))
    }

    #[track_caller]
    pub fn status_once(&self, holds: impl Fn(&Value) -> bool) -> Value {
        let started = Instant::now();
        let mut status = self.status();
        while !holds(&status) {
            assert!(started.elapsed() < PATIENCE, "{status:#}");
            status = self.call(json!({ "call": "status", "after": status["version"] }));
        }
        status
    }

    /// What the page shows of a scenario, once it has a verdict or a mistake.
    #[track_caller]
    pub fn settled(&self, file: &str) -> Value {
        let is_settled = |scenario: &Value| {
            let is_judged = !scenario["check"].is_null() || scenario["mistakes"] != json!([]);
            scenario["freshness"] == "sharp" && is_judged
        };
        let status = self.status_once(|status| scenario_in(status, file).is_some_and(is_settled));
        scenario_in(&status, file).unwrap().clone()
    }

    /// The first side's chance to win.
    #[track_caller]
    pub fn wins(&self, file: &str) -> f64 {
        let scenario = self.settled(file);
        let wins = scenario["glance"]["endings"][0]["value"].as_f64();
        wins.unwrap_or_else(|| panic!("{scenario:#}"))
    }

    pub fn save_call(&self) -> Value {
        json!({ "call": "save", "revision": self.status()["revision"] })
    }

    #[track_caller]
    pub fn save(&self) {
        self.call(self.save_call());
    }

    /// The status of a study once it has ended.
    #[track_caller]
    pub fn ask(&self, question: Value) -> Value {
        let kind = question["kind"].as_str().unwrap().to_owned();
        self.call(json!({ "call": "ask", "question": question }));
        self.status_once(|status| status["jobs"][&kind]["state"] != "working")["jobs"][&kind]
            .clone()
    }
}

impl Drop for Bench {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

pub fn scenario_in<'a>(status: &'a Value, file: &str) -> Option<&'a Value> {
    let mut scenarios = status["scenarios"].as_array()?.iter();
    scenarios.find(|scenario| scenario["file"] == file)
}

/// The edit that changes the roll that Ann needs in the duel.
pub fn ann_needs(text: &str) -> Value {
    let cells = json!([{ "labels": ["light", "trained"], "text": text }]);
    json!({ "kind": "cells", "scenario": "duel.toml", "table": "hit", "cells": cells })
}
