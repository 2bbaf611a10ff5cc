package telemetry

// spelling is one system or architecture as Go names it, as a record does
// (the Node plugin's way), and as OpenTelemetry's semantic conventions do.
type spelling struct{ golang, record, convention string }

func systems() []spelling {
	return []spelling{
		{"linux", "linux", "linux"}, {"darwin", "darwin", "darwin"}, {"windows", "win32", "windows"},
		{"freebsd", "freebsd", "freebsd"}, {"openbsd", "openbsd", "openbsd"},
	}
}

func architectures() []spelling {
	return []spelling{
		{"amd64", "x64", "amd64"}, {"arm64", "arm64", "arm64"}, {"arm", "arm", "arm32"}, {"386", "ia32", "x86"},
		{"ppc64le", "ppc64", "ppc64"}, {"s390x", "s390x", "s390x"}, {"riscv64", "riscv64", "riscv64"}, {"loong64", "loong64", "loong64"},
	}
}

func recordName(known []spelling, golang string) string {
	for _, name := range known {
		if name.golang == golang {
			return name.record
		}
	}
	return other
}

func find(known []spelling, record string) spelling {
	for _, name := range known {
		if name.record == record {
			return name
		}
	}
	return spelling{other, other, other}
}
