//! Two RetroArchs on loopback, with announcing, relay and NAT traversal off.

use std::net::TcpListener;

use super::harness::{RetroArch, wait_until};
use crate::common::{GAMES, bundled};

const PRIVATE: [(&str, &str); 5] = [
    ("netplay_public_announce", "false"),
    ("netplay_use_mitm_server", "false"),
    ("netplay_nat_traversal", "false"),
    ("netplay_check_frames", "5"),
    ("vrr_runloop_enable", "true"),
];

#[test]
fn the_guest_takes_the_hosts_machine_and_stays_in_step() {
    /// The first byte beyond an MSX1's RAM.
    const FIFTH_SEGMENT: u32 = 0x2_0000;
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let hosts = [("quartet_msx_model", "msx2plus"), ("quartet_swap_joysticks", "enabled")];
    let guests = [("quartet_region", "pal"), ("quartet_pad_b", "key_q"), ("quartet_game_speed", "200")];
    let [host, guest] = [&hosts[..], &guests].map(|own| RetroArch::new(&[&PRIVATE, own].concat()));

    let game = bundled(GAMES[0]);
    let _hosting = host.start(Some(&game), &["--host", "--port", &port]);
    wait_until("the host listens", || host.log().contains("joined as player 1"));
    let mut joined = guest.start(Some(&game), &["--connect", "127.0.0.1", "--port", &port]);
    wait_until("the guest has joined", || guest.log().contains("joined as player 2"));
    joined.wait_frames(120);
    assert_eq!(joined.peek(FIFTH_SEGMENT, 1).len(), 1);
    for log in [host.log(), guest.log()] {
        assert!(!["mismatch", "desync", "refused"].iter().any(|word| log.contains(word)), "{log}");
    }
}
