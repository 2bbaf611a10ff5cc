class SessionOrchestrator < Formula
  desc "Memory for coding agents that notices when the code has moved on"
  homepage "@REPOSITORY@"
  version "@VERSION@"
  license "MIT"

  on_macos do
    on_arm do
      url "@REPOSITORY@/releases/download/v@VERSION@/session-orchestrator_@VERSION@_darwin_arm64.tar.gz"
      sha256 "@SHA256_darwin_arm64.tar.gz@"
    end
    on_intel do
      url "@REPOSITORY@/releases/download/v@VERSION@/session-orchestrator_@VERSION@_darwin_amd64.tar.gz"
      sha256 "@SHA256_darwin_amd64.tar.gz@"
    end
  end

  on_linux do
    on_arm do
      url "@REPOSITORY@/releases/download/v@VERSION@/session-orchestrator_@VERSION@_linux_arm64.tar.gz"
      sha256 "@SHA256_linux_arm64.tar.gz@"
    end
    on_intel do
      url "@REPOSITORY@/releases/download/v@VERSION@/session-orchestrator_@VERSION@_linux_amd64.tar.gz"
      sha256 "@SHA256_linux_amd64.tar.gz@"
    end
  end

  def install
    bin.install "session-orchestrator"
    bash_completion.install "completions/session-orchestrator.bash" => "session-orchestrator"
    zsh_completion.install "completions/session-orchestrator.zsh" => "_session-orchestrator"
    fish_completion.install "completions/session-orchestrator.fish"
  end

  def caveats
    "To add the hooks to your coding agents, run: session-orchestrator install"
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/session-orchestrator --version")
    assert_match "Loaded from memory", shell_output("#{bin}/session-orchestrator demo")
  end
end
