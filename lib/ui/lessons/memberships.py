"""A color's share in each cluster, under hard, fuzzy and kernel clustering."""

from lib.model.picture import Picture
from lib.model.settings import FUZZINESS_RANGE
from lib.teaching.experiments import thumbnail
from lib.teaching.sharing import cut_through_centers
from lib.ui.lessons import Lesson, Link
from lib.ui.widgets.component import encode
from lib.ui.widgets.figure import Places, Stops, picture_url, steps

FUZZINESS = Stops("m", "Fuzziness m", 2.0, steps(*FUZZINESS_RANGE, 0.05))


def _figure(picture: Picture) -> bytes:
    cut = cut_through_centers(thumbnail(picture))
    centers = [
        {"color": color, "place": place}
        for color, place in zip(cut.colors.tolist(), cut.places.tolist(), strict=True)
    ]
    plane = picture_url(cut.picture)
    return encode({"plane": plane, "reach": cut.reach, "centers": centers, "sigma": cut.sigma})


LESSON = Lesson(
    name="memberships",
    title="Sharing a color",
    before="k-means is **hard clustering**: a pixel belongs wholly to its nearest center, even if "
    "another is almost as near. **Fuzzy clustering** shares it out, and its share in a cluster is "
    "its **membership**. Ma's **kernel clustering** is fuzzy too, but first bends each distance "
    "by a curve, the **kernel**.",
    figure=lambda source, _: source.run(_figure).wait("Finding three centers"),
    knobs=(
        Places("place", "Your color", [50, 50], (0, 100)),
        FUZZINESS,
        Stops("width", "Kernel width σ", 100, range(20, 401, 10)),
    ),
    after="The **fuzziness** m says how freely a pixel is shared. Near 1, all three kinds are "
    "hard. The larger it is, the more even the memberships.\n\n"
    "The kernel G is 1 at a center, and fades to 0 beyond its width σ (sigma). Ma sets σ to the "
    "typical distance of the pixels from their mean color. A step then works as in k-means: find "
    "the memberships, and move each center to a mean in which a pixel counts by its membership.",
    equation=r"\begin{gathered} u_i = \frac{d_i^{\,-1/(m-1)}}{\sum_j d_j^{\,-1/(m-1)}} \\[4pt] "
    r"G_i = e^{-D_i^2 / \sigma^2} \end{gathered}",
    symbols="$u_i$ is the membership in cluster $i$, whose center lies $D_i$ away. Fuzzy "
    "clustering takes $d_i = D_i^2$, and kernel clustering takes $d_i = 1 - G_i$. The other pages "
    "call fuzzy clustering by its usual name, **fuzzy c-means**.",
    question="Make σ small, and drag your color far from every center. What are its memberships "
    "under kernel clustering?",
    answer="They become equal. Every G is then almost 0, so to the kernel all centers are equally "
    "far away. Such a color says nothing about where a center belongs, and the next lesson shows "
    "that it hardly pulls on any.",
    link=Link("Quantization", "See each pixel's memberships", {"tab": "memberships"}),
    terms=(
        "Hard clustering",
        "Fuzzy clustering",
        "Membership",
        "Kernel clustering",
        "Kernel",
        "Fuzziness",
        "Fuzzy c-means",
    ),
    summary="Fuzzy clustering shares each pixel among the clusters, by its memberships.",
)
