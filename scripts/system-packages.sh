#!/bin/sh
# Installs what is missing of: tex, poppler, chromium, venv. It uses the system's own packages.
set -u

have() { command -v "$1" >/dev/null 2>&1; }

present() {
  case $1 in
    tex) have pdflatex && kpsewhich amsmath.sty amssymb.sty lmodern.sty >/dev/null ;;
    poppler) have pdftotext ;;
    chromium) [ -n "${CHROMIUM:-}" ] || have chromium || have chromium-browser || have google-chrome ||
      [ -d "/Applications/Google Chrome.app" ] ;;
    *) false ;;
  esac
}

for manager in apt-get dnf pacman brew none; do have $manager && break; done

packages() {
  case $manager/$1 in
    apt-get/tex) echo texlive-latex-base lmodern ;;
    dnf/tex) echo texlive-collection-latex texlive-amsfonts texlive-lm ;;
    pacman/tex) echo texlive-latex texlive-fontsrecommended ;;
    brew/tex) echo texlive ;;
    apt-get/poppler | dnf/poppler) echo poppler-utils ;;
    brew/chromium) echo google-chrome ;;
    */venv) echo python3-venv ;;
    *) echo "$1" ;;
  esac
}

for wanted in "$@"; do
  present "$wanted" && continue
  root=$([ "$(id -u)" = 0 ] || echo "sudo ")
  case $manager in
    apt-get) line="${root}apt-get install -y -qq --no-install-recommends $(packages "$wanted")" ;;
    dnf) line="${root}dnf install -y $(packages "$wanted")" ;;
    pacman) line="${root}pacman -S --needed --noconfirm $(packages "$wanted")" ;;
    brew) line="brew install $(packages "$wanted")" ;;
    none) line="" ;;
  esac
  if [ -n "$line" ]; then
    echo "Installing $wanted: $line"
    [ $manager = apt-get ] && ${root}apt-get update -qq
    DEBIAN_FRONTEND=noninteractive $line >/dev/null && continue
  fi
  echo "$wanted is missing and could not be installed. ${line:+As an administrator, run: $line}" >&2
  if [ "$wanted" = tex ]; then
    [ -n "$line" ] || echo "Install MiKTeX or TeX Live; on Windows: winget install MiKTeX.MiKTeX" >&2
    echo "Without TeX, 'examsmith generate --no-pdf' makes everything but the PDFs." >&2
  fi
  exit 1
done
