//! The workbench answers only its own page, and keeps to its folder.

use serde_json::json;

use crate::client::{Bench, ann_needs};
use crate::duel;
use crate::harness::Desk;

const PATHS: [&str; 5] = ["", "main.js", "call", "upload/a.csv", "nothing"];

/// The statuses of every path and method, with these in place of the token and the headers.
fn statuses(bench: &Bench, token: &str, headers: &str) -> Vec<u16> {
    let requests = PATHS.iter().flat_map(|path| {
        ["GET", "POST", "OPTIONS"]
            .map(|method| format!("{method} {token}/{path} HTTP/1.1\r\n{headers}"))
    });
    requests.map(|head| bench.send(&head, b"").status).collect()
}

#[track_caller]
fn assert_all_refused(bench: &Bench, token: &str, headers: &str) {
    assert_eq!(
        statuses(bench, token, headers),
        [403; 15],
        "{token} {headers}"
    );
}

#[test]
fn every_request_needs_the_token_of_this_run() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    let other_run = Bench::open(&desk);
    let host = format!("Host: {}\r\n", bench.host);
    assert!(!statuses(&bench, &format!("/{}", bench.token), &host).contains(&403));
    assert_all_refused(&bench, "", &host);
    assert_all_refused(&bench, &format!("/{}", other_run.token), &host);
    assert_all_refused(&bench, &format!("/{}", &bench.token[..31]), &host);
}

#[test]
fn every_request_needs_the_right_host() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    let token = format!("/{}", bench.token);
    let port = bench.host.split(':').nth(1).unwrap();
    for host in [
        "game.example:PORT",
        "127.0.0.1",
        "localhost.example:PORT",
        "127.0.0.1:1",
    ] {
        assert_all_refused(
            &bench,
            &token,
            &format!("Host: {}\r\n", host.replace("PORT", port)),
        );
    }
    assert_all_refused(&bench, &token, "");
    assert!(!statuses(&bench, &token, &format!("Host: localhost:{port}\r\n")).contains(&403));
}

#[test]
fn a_request_from_another_origin_is_refused() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    let token = format!("/{}", bench.token);
    let with = |header: &str| format!("Host: {}\r\n{header}\r\n", bench.host);
    for header in [
        "Origin: http://game.example",
        "Origin: http://127.0.0.1:1",
        "Origin: null",
        "Sec-Fetch-Site: cross-site",
        "Sec-Fetch-Site: same-site",
    ] {
        assert_all_refused(&bench, &token, &with(header));
    }
    let own = with(&format!("Origin: http://{}", bench.host));
    assert!(!statuses(&bench, &token, &own).contains(&403));
}

#[test]
#[cfg(target_os = "linux")]
fn it_listens_on_loopback_only() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    let port: u16 = bench.host.split(':').nth(1).unwrap().parse().unwrap();
    // The kernel lists each socket with its address in hexadecimal. 0A is the state of one that listens.
    let sockets = std::fs::read_to_string("/proc/net/tcp").unwrap();
    let listening: Vec<&str> = sockets
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>())
        .filter(|fields| fields[1].ends_with(&format!(":{port:04X}")) && fields[3] == "0A")
        .map(|fields| &fields[1][..8])
        .collect();
    assert_eq!(listening, ["0100007F"]);
}

#[test]
fn the_page_may_load_nothing_but_its_own_files() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    let page = bench.send(&bench.head("GET", ""), b"");
    assert!(
        page.head
            .contains("default-src 'none'; script-src 'self'; connect-src 'self'")
    );
    for path in [
        "duel.toml",
        "../duel.toml",
        "%2e%2e/duel.toml",
        "/etc/hostname",
    ] {
        assert_eq!(bench.send(&bench.head("GET", path), b"").status, 404);
    }
}

#[test]
fn a_request_past_its_size_limit_is_refused() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    for (path, megabytes) in [("call", 20), ("upload/a.csv", 100)] {
        let length = megabytes * 1_000_000 + 1;
        let head = format!("{}Content-Length: {length}\r\n", bench.head("POST", path));
        let reply = bench.send(&head, b"");
        assert_eq!(reply.status, 413);
        assert!(reply.body.contains(&format!("limit of {megabytes} MB")));
    }
    let head = format!(
        "{}Transfer-Encoding: chunked\r\n",
        bench.head("POST", "call")
    );
    let spaces = " ".repeat(20_000_001);
    let body = format!("{:x}\r\n{spaces}\r\n0\r\n\r\n", spaces.len());
    assert_eq!(bench.send(&head, body.as_bytes()).status, 413);
    assert_eq!(bench.status()["unsaved_files"], 0);
}

/// The duel in the folder `game`, with a file beside that folder.
fn with_a_neighbour() -> (Desk, Bench) {
    let desk = Desk::with(&[
        ("game/duel.rules", duel::RULES),
        ("game/hit.csv", duel::TABLE),
        ("game/duel.toml", duel::SCENARIO),
        ("game/notes.txt", "private"),
        ("secret.toml", "private"),
    ]);
    let bench = Bench::start(desk.command(&["open", "game", "--no-browser"]));
    (desk, bench)
}

#[test]
fn only_the_scenarios_and_their_rules_can_be_named() {
    let (desk, bench) = with_a_neighbour();
    let absolute = desk.path("secret.toml").display().to_string();
    for file in ["../secret.toml", &absolute, "notes.txt"] {
        bench.refuses(
            json!({ "call": "texts", "scenario": file }),
            "no scenario called",
        );
        let edit = json!({ "kind": "text", "file": file, "text": "" });
        bench.refuses(
            json!({ "call": "edit", "edit": edit }),
            "neither a scenario",
        );
        let job = bench.ask(json!({ "kind": "odds", "scenario": file, "rolls": ["d6"] }));
        assert!(job.to_string().contains("no scenario called"), "{job}");
    }
    let start = json!({ "kind": "start", "game": "minimal", "sheets": ["../secret.toml"] });
    bench.refuses(json!({ "call": "edit", "edit": start }), "no sheet called");
    for name in [
        "..%2Fup.csv",
        "%2Ftmp%2Fup.csv",
        "sub%2Fup.csv",
        "run.sh",
        ".profile",
    ] {
        assert_eq!(
            bench.post(&format!("upload/{name}"), b"a,b").status,
            422,
            "{name}"
        );
    }
    assert_eq!(bench.status()["unsaved_files"], 0);
}

#[test]
fn a_table_outside_the_folder_is_read_and_never_written() {
    let (desk, bench) = with_a_neighbour();
    desk.write("hit.csv", duel::TABLE);
    desk.write(
        "game/duel.toml",
        format!("{}[tables]\nhit = \"../hit.csv\"\n", duel::SCENARIO),
    );
    let table = bench.call(json!({ "call": "table", "scenario": "duel.toml", "table": "hit" }));
    assert_eq!(table["cells"][1][1]["text"], "11");
    bench.refuses(
        json!({ "call": "edit", "edit": ann_needs("6") }),
        "outside this folder",
    );
}

#[cfg(unix)]
mod links {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_scenario_that_is_a_link_out_of_the_folder_is_not_read() {
        let (desk, bench) = with_a_neighbour();
        symlink("../secret.toml", desk.path("game/linked.toml")).unwrap();
        let shown = bench.settled("linked.toml").to_string();
        assert!(shown.contains("outside this folder") && !shown.contains("private"));
        bench.refuses(
            json!({ "call": "texts", "scenario": "linked.toml" }),
            "outside this folder",
        );
    }

    #[test]
    fn nothing_is_saved_through_a_link_that_came_after_the_edit() {
        let (desk, bench) = with_a_neighbour();
        bench.edit(ann_needs("6"));
        fs::rename(desk.path("game/hit.csv"), desk.path("hit.csv")).unwrap();
        symlink("../hit.csv", desk.path("game/hit.csv")).unwrap();
        assert_eq!(bench.try_call(&bench.save_call()).status, 422);
        assert_eq!(desk.read("hit.csv"), duel::TABLE);
    }

    #[test]
    fn nothing_is_written_through_a_link_to_no_file() {
        let (desk, bench) = with_a_neighbour();
        symlink("../made.csv", desk.path("game/up.csv")).unwrap();
        assert!(
            bench
                .post("upload/up.csv", b"a,b")
                .body
                .contains("outside this folder")
        );
    }

    #[test]
    fn no_report_is_written_through_a_link() {
        let (desk, bench) = with_a_neighbour();
        bench.settled("duel.toml");
        let save = json!({ "call": "save_report", "result": { "of": "scenario", "scenario": "duel.toml" } });
        symlink("..", desk.path("game/reports")).unwrap();
        bench.refuses(save.clone(), "outside this folder");

        fs::remove_file(desk.path("game/reports")).unwrap();
        fs::create_dir_all(desk.path("game/reports/duel")).unwrap();
        symlink(
            "../../../secret.toml",
            desk.path("game/reports/duel/report.html"),
        )
        .unwrap();
        bench.refuses(save, "outside this folder");
        assert_eq!(desk.read("secret.toml"), "private");
        assert!(!desk.path("duel").exists());
    }
}
