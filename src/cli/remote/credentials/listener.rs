//! Waits on loopback for the browser to bring the code of a sign-in.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::thread;

const LONGEST_REQUEST: u64 = 256 << 10;

/// Gives the port, and later the code, or nothing if the issuer gave none. Requests without `state` are turned away.
pub(super) fn listen(port: u16, state: &str) -> io::Result<(u16, Receiver<Option<String>>)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    let (port, state, (sender, codes)) = (listener.local_addr()?.port(), state.to_owned(), mpsc::channel());
    thread::spawn(move || {
        // A browser opens connections on which it sends nothing, so each has its own thread.
        for stream in listener.incoming().flatten() {
            let (state, sender) = (state.clone(), sender.clone());
            thread::spawn(move || answer(stream, &state).map(|code| sender.send(code)));
        }
    });
    Ok((port, codes))
}

fn answer(mut stream: TcpStream, state: &str) -> Option<Option<String>> {
    let lines = BufReader::new((&stream).take(LONGEST_REQUEST)).lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let query = head.first()?.split(' ').nth(1)?.split_once('?').map_or("", |(_, query)| query);
    let parameter =
        |name| form_urlencoded::parse(query.as_bytes()).find(|(it, _)| it == name).map(|(_, it)| it.into_owned());
    let is_ours = parameter("state").is_some_and(|given| given == state);
    let (status, text) = match is_ours {
        true => ("200 OK", "You can close this tab, and go back to the terminal.\n"),
        false => ("400 Bad Request", "This is not the sign-in that the command is waiting for.\n"),
    };
    let head =
        format!("HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {}\r\nConnection: close", text.len());
    stream.write_all(format!("{head}\r\n\r\n{text}").as_bytes()).ok();
    is_ours.then(|| parameter("code"))
}
