from tools.soak.ordeal import soak


async def test_a_short_soak_loses_nothing_and_doubles_nothing(tmp_path):
    report = await soak(tmp_path, kills=4, seed=1)

    assert report.findings == []
    assert (
        report.counts["outages: the host slept"] == report.counts["outages: the bot was off"] == 1
    )
    assert report.counts["interactions answered"]
    assert report.counts["interactions deferred"]
    assert report.counts["attacks by companions"]
    assert report.counts["something else"]
    assert report.counts["messages: amendment"]
