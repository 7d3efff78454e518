"""Prints what OpenUSD makes of .usda files: python usd_query.py SECONDS FILE...

Runs under an interpreter that has the pxr package. Each file gives one JSON line."""

import json
import sys

from pxr import Gf, Usd, UsdGeom, UsdSkel


def joint_positions(stage, time):
    root = UsdSkel.Root(stage.GetDefaultPrim())
    cache = UsdSkel.Cache()
    cache.Populate(root, Usd.PrimDefaultPredicate)
    skeleton = next(UsdSkel.Skeleton(p) for p in stage.Traverse() if p.IsA(UsdSkel.Skeleton))
    matrices = cache.GetSkelQuery(skeleton).ComputeJointWorldTransforms(UsdGeom.XformCache(time))
    names = skeleton.GetJointNamesAttr().Get()
    return {name: list(matrix.ExtractTranslation()) for name, matrix in zip(names, matrices)}


def deformed_bounds(stage, time):
    UsdSkel.BakeSkinning(stage.Traverse(), Gf.Interval(time, time))
    transforms = UsdGeom.XformCache(time)
    box = Gf.Range3d()
    for prim in stage.Traverse():
        if prim.IsA(UsdGeom.PointBased):
            matrix = transforms.GetLocalToWorldTransform(prim)
            for point in UsdGeom.PointBased(prim).GetPointsAttr().Get(time):
                box.UnionWith(matrix.Transform(Gf.Vec3d(point)))
    return None if box.IsEmpty() else [list(box.min), list(box.max)]


for path in sys.argv[2:]:
    stage = Usd.Stage.Open(path)
    stage.SetEditTarget(stage.GetSessionLayer())
    frame = round(float(sys.argv[1]) * stage.GetTimeCodesPerSecond())
    frame = min(frame, stage.GetEndTimeCode())
    print(json.dumps({
        "time": frame / stage.GetTimeCodesPerSecond(),
        "unit": UsdGeom.GetStageMetersPerUnit(stage),
        "up": UsdGeom.GetStageUpAxis(stage),
        "joints": joint_positions(stage, frame),
        "bounds": deformed_bounds(stage, frame),
    }))
