"""Stylesheets, scripts and the icon. They hold nothing of the ledger, so anyone may have them."""

from fastapi import APIRouter, HTTPException, Response

from orchestrator.web.html.assets import assets

router = APIRouter()


@router.get("/static/{file}")
async def static_file(file: str) -> Response:
    if (asset := assets().get(file)) is None:
        raise HTTPException(404)
    return Response(asset.text, media_type=asset.media_type, headers={"Cache-Control": "max-age=86400"})
