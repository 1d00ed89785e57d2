"""Prints, for every EPSG system that a GeoTIFF can name, where PROJ puts a few points of its area of use."""
import json
import math
import warnings

from pyproj import CRS, Transformer, database
from pyproj.enums import PJType
from pyproj.exceptions import ProjError

# East and north, as shares of the area's bounds.
PLACES = [(0.5, 0.5), (0.3, 0.7), (0.7, 0.35), (0.25, 0.25), (0.75, 0.75)]


def or_none(get):
    try:
        return get()
    except ProjError:
        return None


def points_of(crs, area):
    transformer = Transformer.from_crs(crs, 4326, always_xy=True)
    width = (area.east - area.west) % 360 or 360
    for east, north in PLACES:
        place = (area.west + east * width + 180) % 360 - 180, area.south + north * (area.north - area.south)
        x, y = transformer.transform(*place, direction="INVERSE")
        lon, lat = transformer.transform(x, y)
        operation = or_none(transformer.get_last_used_operation) or transformer
        if math.isfinite(x + y + lon + lat):
            yield dict(x=x, y=y, lon=lon, lat=lat, isShiftKnown="allpark" not in operation.description)


warnings.simplefilter("ignore")
for info in database.query_crs_info("EPSG", [PJType.PROJECTED_CRS, PJType.GEOGRAPHIC_2D_CRS], allow_deprecated=True):
    if int(info.code) < 32767 and info.area_of_use:
        crs = CRS.from_epsg(info.code)
        system = dict(
            code=int(info.code),
            isGeographic=crs.is_geographic,
            unit=crs.axis_info[0].unit_name,
            axesM=[crs.ellipsoid.semi_major_metre, crs.ellipsoid.semi_minor_metre],
            definition=or_none(crs.to_proj4),
            esri=or_none(lambda: crs.to_wkt("WKT1_ESRI")),
            points=or_none(lambda: list(points_of(crs, info.area_of_use))) or [],
        )
        print(json.dumps(system))
