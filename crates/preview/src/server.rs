//! HTTP on the loopback interface, and who may use it.
//!
//! Any site that the user visits can aim requests at this port. `Host` must name loopback, which
//! defeats DNS rebinding, and the API refuses whatever a browser marks as from another origin.

use crate::api::{Api, Refusal, Reply};
use crate::{Engine, assets};
use anyhow::{Context, Result, anyhow, bail};
use std::io::{ErrorKind, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::{path::Path, sync::Arc, thread};
use tiny_http::{Header, Method, Request, Response};

const PORTS_TRIED: usize = 20;
const LARGEST_BODY: u64 = 1 << 20;

const HEADERS: [(&str, &str); 4] = [
    ("Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-store"),
];

/// A preview that is listening.
pub struct Server {
    http: tiny_http::Server,
    port: u16,
    api: Arc<Api>,
}

impl Server {
    /// Listens on 127.0.0.1 for a material or a folder of them: at `port`, or at the next that is
    /// free. Port 0 is any.
    pub fn bind(path: &Path, port: u16, engine: impl Engine + 'static) -> Result<Self> {
        let api = Arc::new(Api::new(path, Box::new(engine))?);
        for port in (port..=u16::MAX).take(PORTS_TRIED) {
            let listener = match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
                Err(error) if error.kind() == ErrorKind::AddrInUse => continue,
                result => result.with_context(|| format!("cannot listen on port {port}"))?,
            };
            let port = listener.local_addr()?.port();
            let http =
                tiny_http::Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
            return Ok(Self { http, port, api });
        }
        bail!("port {port} and those after it are taken; choose another with --port")
    }

    /// The port that it got.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// Answers requests until the listener fails.
    pub fn run(self) -> Result<()> {
        loop {
            let (request, api) = (self.http.recv()?, Arc::clone(&self.api));
            // A request for the next revision waits, so each needs a thread.
            thread::Builder::new().spawn(move || respond(&api, request))?;
        }
    }
}

fn respond(api: &Api, mut request: Request) {
    let (status, Reply { media_type, body }) = match answer(api, &mut request) {
        Ok(reply) => (200, reply),
        Err(Refusal { status, message }) => {
            (status, Reply { media_type: "text/plain; charset=utf-8", body: message.into() })
        }
    };
    let mut response = Response::from_data(body).with_status_code(status);
    for (name, value) in HEADERS.into_iter().chain([("Content-Type", media_type)]) {
        response.add_header(Header::from_bytes(name, value).expect("the headers are ASCII"));
    }
    // A page that has closed wants no answer.
    let _ = request.respond(response);
}

fn answer(api: &Api, request: &mut Request) -> Result<Reply, Refusal> {
    let host = header(request, "Host").filter(|host| is_loopback(host));
    let host = host.ok_or_else(|| Refusal::new(403, "the preview answers only loopback hosts"))?;
    if header(request, "Origin").is_some_and(|origin| origin.strip_prefix("http://") != Some(host))
    {
        return Err(Refusal::new(403, "the preview answers only its own page"));
    }
    let path = request.url().split('?').next().unwrap_or_default().to_owned();
    match (request.method(), path.strip_prefix("/api/")) {
        (Method::Get, None) => {
            let name = if path == "/" { "index.html" } else { path.trim_start_matches('/') };
            let (media_type, text) = assets::find(name).ok_or_else(Refusal::not_found)?;
            Ok(Reply { media_type, body: text.into_owned().into() })
        }
        (Method::Post, Some(action)) => api.answer(action, &body(request)?),
        _ => Err(Refusal::new(405, "the page takes GET, and /api/ takes POST")),
    }
}

fn body(request: &mut Request) -> Result<Vec<u8>, Refusal> {
    // A form on another site cannot send this type, and a script there must ask first.
    if header(request, "Content-Type") != Some("application/json") {
        return Err(Refusal::new(415, "the body must be application/json"));
    }
    let mut body = Vec::new();
    request.as_reader().take(LARGEST_BODY + 1).read_to_end(&mut body)?;
    if body.len() as u64 > LARGEST_BODY {
        return Err(Refusal::new(413, "the body is too large"));
    }
    Ok(body)
}

fn header<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    let found = request.headers().iter().find(|header| header.field.equiv(name));
    found.map(|header| header.value.as_str())
}

/// Any port will do, since a tunnel may forward another.
fn is_loopback(host: &str) -> bool {
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = with_port.map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|own| own.eq_ignore_ascii_case(name))
}
