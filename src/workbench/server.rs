//! HTTP: the page's files, its calls and its uploads, all behind the [`Gate`].

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::handler::Handler;
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::call::{self, Call};
use super::gate::Gate;
use super::message::Message;
use super::state::Workbench;
use crate::outcome::to_json;
use crate::source::limits::{self, Limit};
use crate::source::{Diagnostic, Result, reason};
use crate::study::on_threads;

macro_rules! page_files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("page/", $name)))),*]
    };
}

#[rustfmt::skip]
const PAGE: &[(&str, &str)] = page_files![
    "index.html", "icon.svg", "style.css", "main.js", "api.js", "balance.js", "dom.js", "field.js", "glance.js", "grid.js",
    "job.js", "overview.js", "parts.js", "result.js", "route.js", "rules.js", "save.js", "scenario.js", "sidebar.js",
    "start.js", "state.js", "studies.js", "tables.js",
];

/// On every answer. The page can load and run only its own files, and its address is told to nobody.
const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self'; \
         style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct Server {
    listener: TcpListener,
    gate: Gate,
}

struct Site {
    gate: Gate,
    workbench: Arc<Workbench>,
}

impl Server {
    /// Listens on this computer only. Port 0 is any that is free.
    pub fn listen(port: u16) -> Result<Self> {
        let refusal = |error: std::io::Error| {
            let message = format!("cannot listen on port {port}: {}", reason(&error));
            Diagnostic::new(message).hint("choose another port, or none")
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refusal)?;
        let gate = Gate::new(listener.local_addr().map_err(refusal)?.port())?;
        Ok(Self { listener, gate })
    }

    pub fn address(&self) -> String {
        self.gate.address()
    }

    /// Serves the current folder until the process ends.
    pub fn serve(self) -> Result<()> {
        let site = Arc::new(Site {
            gate: self.gate,
            workbench: Workbench::open(),
        });
        let serve = async {
            self.listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            axum::serve(listener, respond.with_state(site)).await
        };
        tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .and_then(|runtime| runtime.block_on(serve))
            .map_err(|error| Diagnostic::new(format!("cannot serve the page: {}", reason(&error))))
    }
}

/// The only handler, so that no route can skip the gate.
async fn respond(State(site): State<Arc<Site>>, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let mut response = match site.gate.admit(&head.uri, &head.headers) {
        Ok(path) if head.method == Method::GET => page_file(path),
        Ok(path) if head.method == Method::POST => post(site.workbench.clone(), path, body).await,
        Ok(_) => StatusCode::METHOD_NOT_ALLOWED.into_response(),
        Err(why) => (StatusCode::FORBIDDEN, why).into_response(),
    };
    for (name, value) in HEADERS {
        let value = HeaderValue::from_static(value);
        response.headers_mut().insert(name, value);
    }
    response
}

fn page_file(path: &str) -> Response {
    let path = if path.is_empty() { "index.html" } else { path };
    let Some((_, text)) = PAGE.iter().find(|(name, _)| *name == path) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match path.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/html",
    };
    ([(header::CONTENT_TYPE, kind)], *text).into_response()
}

async fn post(workbench: Arc<Workbench>, path: &str, body: Body) -> Response {
    if let Some(name) = path.strip_prefix("upload/") {
        let name = percent_decode_str(name).decode_utf8_lossy().into_owned();
        let upload = move |bytes: Bytes| call::upload(&workbench, &name, &bytes);
        return answer(body, limits::FILE_MB, upload).await;
    }
    if path != "call" {
        return StatusCode::NOT_FOUND.into_response();
    }
    let call = move |bytes: Bytes| Call::parse(&bytes)?.answer(&workbench);
    answer(body, limits::CALL_MB, call).await
}

/// Reads a body up to so many megabytes, and works on it away from the thread that serves.
async fn answer(
    body: Body,
    limit: Limit,
    work: impl FnOnce(Bytes) -> Result<Value> + Send + 'static,
) -> Response {
    let most = limit.most * limits::MB;
    let too_large = || refusal(StatusCode::PAYLOAD_TOO_LARGE, &limit.exceeded());
    if body.size_hint().lower() > most {
        return too_large();
    }
    let Ok(bytes) = to_bytes(body, most as usize).await else {
        return too_large();
    };
    match tokio::task::spawn_blocking(|| on_threads(Some(1), || work(bytes))).await {
        Ok(Ok(value)) => json(StatusCode::OK, &value),
        Ok(Err(error)) => refusal(StatusCode::UNPROCESSABLE_ENTITY, &error),
        Err(fault) => (StatusCode::INTERNAL_SERVER_ERROR, fault.to_string()).into_response(),
    }
}

fn refusal(status: StatusCode, error: &Diagnostic) -> Response {
    json(status, &to_json(&Message::all([error])))
}

fn json(status: StatusCode, value: &Value) -> Response {
    let kind = [(header::CONTENT_TYPE, "application/json")];
    (status, kind, value.to_string()).into_response()
}
