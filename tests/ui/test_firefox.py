"""The races between typing and clicking, in a second browser."""

from PIL import Image

from tests.support.firefox import eventually

COUNT = "document.querySelector('.st-key-count_row input[type=number]')"
NAME = """[...document.querySelectorAll('*')]
    .map((host) => host.shadowRoot?.querySelector('.tools:not([hidden]) .name')).find(Boolean)"""


def test_typed_text_goes_with_a_download_and_with_a_link(firefox, server, tmp_path):
    firefox.visit(f"{server.url}/Quantization")
    firefox.wait_until_drawn("Quantization")
    firefox.type(COUNT, "12")
    firefox.tap("document.querySelector('.st-key-download_Download_PNG button')")
    [file] = eventually(lambda: [f for f in tmp_path.glob("*-colors.png") if f.stat().st_size])
    assert len(Image.open(file).getcolors()) == 12
    firefox.wait_until_drawn("Quantization")
    assert firefox.wait_for(f"{COUNT}?.value")["value"] == "12"

    firefox.type(NAME, "Saucer")
    firefox.tap("document.querySelector('.st-key-other_page_Home a')")
    firefox.wait_until_drawn("Fewhue")
    firefox.tap("document.querySelector('.st-key-other_page_Quantization a')")
    firefox.wait_until_drawn("Quantization")
    assert firefox.wait_for(f"{NAME}?.value")["value"] == "Saucer"
