static RELEASES: [Release; 8] = [
    Release::new(30, include_str!("1.30.txt")),
    Release::new(31, include_str!("1.31.txt")),
    Release::new(32, include_str!("1.32.txt")),
    Release::new(33, include_str!("1.33.txt")),
    Release::new(34, ""),
    Release::new(35, include_str!("1.35.txt")),
    Release::new(36, include_str!("1.36.txt")),
    Release::new(37, include_str!("1.37.txt")),
];
