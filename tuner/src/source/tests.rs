use proptest::prelude::*;

use super::*;

fn read(name: &str, text: &str) -> Sources {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    Sources::read(folder.path(), &[name]).unwrap()
}

/// The weights that are tuned by default, as `name=value`, with a range where there is one.
fn listed(name: &str, text: &str) -> String {
    let weights = read(name, text).weights().into_iter();
    let describe = |Weight { parameter: one, .. }| match one.range().is_finite() {
        true => format!("{}={}({},{})", one.name, one.start, one.min, one.max),
        false => format!("{}={}", one.name, one.start),
    };
    Vec::from_iter(weights.filter(|one| one.doubt.is_none()).map(describe)).join(" ")
}

/// Each with `@` where a weight stands, and the names of those in order.
const SAMPLES: [(&str, &str, &str); 9] = [
    (
        "a.cpp",
        "#define A (@) // B = 1\nconst int B = @, C{@}; /* D = 2; */ const char *s = \"E = 3\";\r\n\
         const Score P[2] = { S(@, @), S(@,@) };\nstd::array<int, 2> T = std::array<int, 2>{{ @, @ }};\n\
         int V[4] = { [KNIGHT] = @ };\nint f(int d = 5) { for (int i = 2; i < 8; i++) d += i;\n\
         return d-t[3] / @ + (ss-1)->x * @; // tune\n}\nvoid init() { e.Pair = @; }",
        "A B C P[0].mg P[0].eg P[1].mg P[1].eg T[0] T[1] V[KNIGHT] f.1 f.2 Pair",
    ),
    (
        "a.rs",
        "pub const A: i32 = @_i32; // 'a\nstatic B: AtomicI32 = AtomicI32::new(@);\n\
         const T: [[i32; 2]; 2] = [[@, @], [@, @]];\nconst Z: [i32; 64] = [0; 64];\n\
         const P: Set = Set { near: @, far: @ };\nfn worth<'a>(kind: &'a Kind) -> i32 { match kind { Kind::Pawn => @, Kind::Rook => @ } }",
        "A B T[0][0] T[0][1] T[1][0] T[1][1] P.near P.far Pawn Rook",
    ),
    (
        "A.cs",
        "#region W\nclass A { public int B { get; set; } = @;\n static readonly int[] T = new int[]\n{ @, @ };\n\
         static Span<int> U => [@, Pack(@, @)]; }",
        "B T[0] T[1] U[0] U[1].mg U[1].eg",
    ),
    (
        "A.java",
        "class A { static final int[][] T = {{@}, {@, @}}; long B = @L; }",
        "T[0][0] T[1][0] T[1][1] B",
    ),
    (
        "a.go",
        "package a\nconst (\n\tA = @\n\tB int = @\n)\nvar T [1][2]int = [1][2]int{\n\t{@, @},\n}\nvar x, y = 4, 7\n\
         func (s *S) cut(d int) int {\n\treturn d*@ // tune\n}\nvar help = `\nC = 3`",
        "A B T[0][0] T[0][1] cut.1",
    ),
    (
        "a.zig",
        "pub var A: i32 = @;\nconst T = [_]i32{ @, @ };\nconst S = struct {\n b: i32 = @,\n};\nconst U: [2]i32 = .{ @, @ };",
        "A T[0] T[1] b U[0] U[1]",
    ),
    (
        "a.nim",
        "const A* = @ # B = 2\n#[\nC = 4 ]#\nconst\n  T*: array[2, int] = [@'i32, @]\nproc cut*(d: int): int =\n  d * @ # tune\n",
        "A T[0] T[1] cut.1",
    ),
    (
        "a.py",
        "'''\nZ = 9\n'''\nA = @\nworth = {'P': @, chess.ROOK: @}\nT: list[int] = [\n  @, @,\n]\n\
         def cut(d, e=4):\n    return d // @  # tune\nB = @\n",
        "A worth[P] worth[chess.ROOK] T[0] T[1] cut.1 B",
    ),
    (
        "a.js",
        "(function () {\n const a = @, b = @\n let t = new Int32Array([@, o, @]);\n let u = new Array(64), s = 'c = 3'\n})()",
        "a b t[0] t[2]",
    ),
];

fn filled(sample: &str, values: &[i32]) -> String {
    let mut values = values.iter().cycle();
    let fill = |letter| match letter {
        '@' => values.next().unwrap().to_string(),
        other => String::from(other),
    };
    sample.chars().map(fill).collect()
}

proptest! {
    #![proptest_config(crate::base::testing::seeded(20))]

    #[test]
    fn writing_changes_the_weights_that_were_read_and_no_other_byte(
        old in prop::collection::vec((-99..99).prop_map(|one: i32| 10 * one + 5), 13),
        new in prop::collection::vec(-999..999, 13),
    ) {
        for (file, sample, names) in SAMPLES {
            let sources = read(file, &filled(sample, &old));
            let found: Vec<_> = sources.weights().into_iter().map(|one| one.parameter).collect();
            let expected = names.split(' ').zip(&old).map(|(name, &value)| (name, f64::from(value)));
            prop_assert_eq!(Vec::from_iter(found.iter().map(|one| (&*one.name, one.start))), Vec::from_iter(expected));
            for values in [&old, &new] {
                let values_by_name = Vec::from_iter(names.split(' ').zip(values.iter().map(|&one| one.into())));
                let written = sources.rewritten(&values_by_name).unwrap();
                prop_assert_eq!(String::from_utf8_lossy(&written[0]), filled(sample, values));
            }
        }
    }

    #[test]
    fn any_text_is_read_without_a_panic(text in "([\\[\\](){}<>=:,;#.'\"\\\\\n-]|#define |fn |func |// tune\n|int |a |é|1|0x){0,300}") {
        for (file, ..) in SAMPLES {
            let sources = read(file, &text);
            prop_assert!(sources.weights().iter().all(|one| sources.find(&one.parameter.name).len() == 1));
        }
    }
}

#[test]
fn a_range_comes_from_the_macro_the_attribute_or_the_type() {
    for (file, text, expected) in [
        (
            "a.h",
            "TUNE(A, 40, 0, 200)\nTUNE(B, int, 0, 0, 9, 1)",
            "A=40(0,200) B=0(0,9)",
        ),
        (
            "a.nim",
            "add(\"A\", 1, 200, 100)\nadd(\"B\", 1, 9, 1)",
            "A=100(1,200) B=1(1,9)",
        ),
        ("a.rs", "tunable! { a = 5, 1, 8, 1; }", "a=5(1,8)"),
        (
            "a.cs",
            "[Tunable<int>(30, 150, 6)]\npublic int A { get; set; } = 75;",
            "A=75(30,150)",
        ),
        (
            "a.java",
            "Tunable a = new Tunable(75, 30, 150);",
            "a=75(30,150)",
        ),
        (
            "a.c",
            "const int8_t A = 7;\nunsigned char B = 70;",
            "A=7(-128,127) B=70(0,255)",
        ),
    ] {
        assert_eq!(listed(file, text), expected);
    }
}

#[test]
fn a_type_bounds_its_numbers_under_any_name() {
    for (file, text) in [
        (
            "a.rs",
            "type Row = [i8; 1];\ntype Table = Row;\nconst T: Table = [7];",
        ),
        ("a.c", "typedef int8_t Row[1];\nconst Row T = {7};"),
        (
            "a.cpp",
            "using Row = std::array<int8_t, 1>;\nconst Row T = {7};",
        ),
        ("a.go", "type Score int8\nvar T = [1]Score{7}"),
        ("a.zig", "const Score = i8;\nconst T = [_]Score{ 7 };"),
        ("a.nim", "type Score = int8\nconst T: array[1, Score] = [7]"),
    ] {
        let weights = read(file, text).weights();
        let bounds = weights
            .iter()
            .map(|one| (one.parameter.start, one.parameter.min, one.parameter.max));
        assert_eq!(Vec::from_iter(bounds), [(7.0, -128.0, 127.0)], "{file}");
    }
}

#[test]
fn a_namespace_or_a_size_is_no_name_of_a_type() {
    for (file, text) in [
        (
            "a.cpp",
            "using std::uint8_t;\nconst std::array<int, 1> T = {7};",
        ),
        ("a.zig", "const N: u8 = 1;\nconst T: [N]i32 = .{ 7 };"),
    ] {
        let last = read(file, text).weights().pop().unwrap().parameter;
        assert_eq!((last.start, last.min), (7.0, f64::NEG_INFINITY), "{file}");
    }
}

#[test]
fn sizes_indices_masks_settings_and_variables_are_no_weights() {
    let text = "const int Tempo = 10, MAX_PLY = 64, Mask = 0xFF, Slot = 7, KingValue = 20000;\n\
                enum { White = 0, Black = 1 };\nint searched = 0;\nLimits limits = { .multiPV = 1, .threads = 2 };\n\
                int f() { int sum = 5; sum += table[Slot]; return sum; }";
    assert_eq!(listed("a.c", text), "Tempo=10");
}

#[test]
fn a_zero_takes_its_step_from_its_table_and_a_divisor_stays_above_zero() {
    let text = "int T[4] = {0, 30, 60, 90};\nconst int D = 2;\nint f(int x) { return x / D; }";
    let weights = read("a.c", text).weights();
    assert_eq!(weights[0].parameter.step(), 10.0);
    assert_eq!(weights[4].parameter.min, 1.0);
}

#[test]
fn a_fraction_among_the_floats_of_java_has_their_suffix() {
    let sources = read("A.java", "class A { float[] T = {2, 1.4f}; double D = 3; }");
    let written = sources.rewritten(&[("T[0]", 0.5), ("T[1]", 2.0), ("D", 2.5)]);
    assert_eq!(
        written.unwrap()[0],
        b"class A { float[] T = {0.5f, 2.0f}; double D = 2.5; }"
    );
}
