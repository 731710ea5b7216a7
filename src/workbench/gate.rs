//! The one gate that every request passes before it is routed.
//!
//! Any page that the designer has open can send requests to this computer. The token keeps out those that do not know the
//! address, `Host` those that reach it under a name of their own, and `Origin` any other page that has learnt it.

use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, Uri};
use sha2::{Digest, Sha256};

use crate::source::{Diagnostic, Result};

pub struct Gate {
    token: String,
    port: u16,
}

impl Gate {
    pub fn new(port: u16) -> Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes)
            .map_err(|error| Diagnostic::new(format!("cannot make a token: {error}")))?;
        Ok(Self {
            token: format!("{:032x}", u128::from_le_bytes(bytes)),
            port,
        })
    }

    /// The token is the first part of every path. A cookie would also be sent to each other port of this computer.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// What the path asks for after its token, or else why the request is refused.
    pub fn admit<'a>(&self, uri: &'a Uri, headers: &HeaderMap) -> Result<&'a str, &'static str> {
        let text = |name: &str| Some(headers.get(name)?.to_str().unwrap_or_default());
        let host = text(HOST.as_str()).unwrap_or_default();
        if !self.is_own_host(host) {
            return Err("The workbench only answers at its own address.");
        }
        let is_own_origin = |origin: &str| origin.strip_prefix("http://") == Some(host);
        let is_own_site = |site: &str| matches!(site, "same-origin" | "none");
        if !text(ORIGIN.as_str()).is_none_or(is_own_origin)
            || !text("sec-fetch-site").is_none_or(is_own_site)
        {
            return Err(
                "The workbench does not answer other pages. Paste its address into the address bar.",
            );
        }
        match uri.path().trim_start_matches('/').split_once('/') {
            Some((token, rest)) if self.is_own_token(token) => Ok(rest),
            _ => Err("Use the whole address that `simulate open` printed. It is new each time."),
        }
    }

    /// A browser leaves out the port 80.
    fn is_own_host(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string()
    }

    /// The time that it takes to compare two digests says nothing of the token.
    fn is_own_token(&self, token: &str) -> bool {
        Sha256::digest(token) == Sha256::digest(&self.token)
    }
}
