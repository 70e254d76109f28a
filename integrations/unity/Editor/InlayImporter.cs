// Slices NAME.png into sprites whenever it, or the NAME.json beside it, changes.
// It needs Unity 2021.2 or later, the package com.unity.2d.sprite, and InlayAtlas.cs.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;
using UnityEditor;
using UnityEditor.U2D.Sprites;
using UnityEngine;

namespace Inlay
{
    public sealed class InlayImporter : AssetPostprocessor
    {
        const int LargestTexture = 16384;

        void OnPreprocessTexture()
        {
            string dataPath = Path.ChangeExtension(assetPath, ".json");
            context.DependsOnSourceAsset(dataPath); // even if it is missing, since it may arrive later
            try
            {
                InlayAtlas atlas = File.Exists(dataPath) ? InlayAtlas.Parse(File.ReadAllText(dataPath)) : null;
                if (atlas != null)
                {
                    Slice((TextureImporter)assetImporter, atlas);
                }
            }
            catch (FormatException fault)
            {
                Debug.LogWarning($"{dataPath}: {fault.Message}. The texture keeps the sprites that it had.");
            }
        }

        static void Slice(TextureImporter importer, InlayAtlas atlas)
        {
            InlayFrame rotated = atlas.Frames.Values.FirstOrDefault(frame => frame.Rotated);
            if (rotated != null)
            {
                throw new FormatException($"\"{rotated.Name}\" is rotated, which Unity cannot show; pack with --no-rotate");
            }
            InlayFrame shaped = atlas.Frames.Values.FirstOrDefault(frame => frame.HasMesh);
            if (shaped != null)
            {
                throw new FormatException($"\"{shaped.Name}\" is a mesh, which this script cannot import; pack with --shape rect");
            }
            importer.GetSourceTextureWidthAndHeight(out int width, out int height);
            if (importer.importSettingsMissing || importer.spriteImportMode != SpriteImportMode.Multiple)
            {
                importer.mipmapEnabled = false;
                importer.alphaIsTransparency = true;
                importer.maxTextureSize = LargestTexture;
            }
            else if (importer.maxTextureSize < Math.Max(width, height))
            {
                Debug.LogWarning($"{importer.assetPath} is shrunk to its Max Size of {importer.maxTextureSize}.");
            }
            SetSampling(importer, atlas);
            importer.textureType = TextureImporterType.Sprite;
            importer.spriteImportMode = SpriteImportMode.Multiple;

            var factories = new SpriteDataProviderFactories();
            factories.Init();
            ISpriteEditorDataProvider provider = factories.GetSpriteEditorDataProviderFromObject(importer);
            provider.InitSpriteEditorDataProvider();
            SetSprites(provider, atlas, height);
            provider.Apply();
        }

        // What the atlas does not say is left to the user.
        static void SetSampling(TextureImporter importer, InlayAtlas atlas)
        {
            importer.mipmapEnabled |= atlas.Mipmaps;
            if (atlas.Filter != null)
            {
                importer.filterMode = atlas.Filter == "nearest" ? FilterMode.Point : FilterMode.Bilinear;
            }
            if (atlas.Premultiplied)
            {
                importer.alphaIsTransparency = false; // colour spread under clear pixels would glow
                Debug.LogWarning($"{importer.assetPath} is premultiplied, which Unity's sprite shaders draw too dark; pack with --no-premultiply");
            }
        }

        static void SetSprites(ISpriteEditorDataProvider provider, InlayAtlas atlas, int pageHeight)
        {
            var names = provider.GetDataProvider<ISpriteNameFileIdDataProvider>();
            // Scenes refer to sprites by these ids. A name that has left keeps its own, in case it comes back.
            var ids = new Dictionary<string, GUID>();
            foreach (SpriteNameFileIdPair pair in names.GetNameFileIdPairs())
            {
                ids[pair.name] = pair.GetFileGUID();
            }
            foreach (string name in atlas.Frames.Keys.Where(name => !ids.ContainsKey(name)))
            {
                ids[name] = IdOf(name);
            }
            provider.SetSpriteRects(atlas.Frames.Values.Select(frame => RectOf(frame, ids[frame.Name], pageHeight)).ToArray());
            names.SetNameFileIdPairs(ids.Select(pair => new SpriteNameFileIdPair(pair.Key, pair.Value)).ToList());

            var shapes = provider.GetDataProvider<ISpritePhysicsOutlineDataProvider>();
            foreach (InlayFrame frame in atlas.Frames.Values.Where(frame => frame.Outlines.Count > 0))
            {
                shapes.SetOutlines(ids[frame.Name], OutlinesFromCenter(frame));
            }
        }

        static SpriteRect RectOf(InlayFrame frame, GUID id, int pageHeight) => new SpriteRect
        {
            name = frame.Name,
            spriteID = id,
            rect = new Rect(frame.Block.x, pageHeight - frame.Block.y - frame.Block.height, frame.Block.width, frame.Block.height),
            alignment = SpriteAlignment.Custom,
            pivot = frame.Pivot,
            border = frame.Border,
        };

        static List<Vector2[]> OutlinesFromCenter(InlayFrame frame)
        {
            float x = (frame.Pivot.x - 0.5f) * frame.Block.width;
            float y = (frame.Pivot.y - 0.5f) * frame.Block.height;
            return frame.Outlines.ConvertAll(path => Array.ConvertAll(path, at => new Vector2(at.x + x, at.y + y)));
        }

        // A hash, so that everyone who imports the atlas gets the same id.
        static GUID IdOf(string name)
        {
            using (var hash = SHA256.Create())
            {
                byte[] bytes = hash.ComputeHash(Encoding.UTF8.GetBytes(name));
                return new GUID(BitConverter.ToString(bytes, 0, 16).Replace("-", "").ToLowerInvariant());
            }
        }
    }
}
